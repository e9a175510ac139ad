// A helper allocates into its own copy of the pointer, so the kernel gets null.
#include <stdio.h>

__global__ void ones(float *out) {
    out[threadIdx.x] = 1.0f; // expect: out-of-bounds
}

static void allocate(float *p, int n) { cudaMalloc(&p, n * sizeof(float)); }

int main() {
    float *d = NULL;
    allocate(d, 16);
    ones<<<1, 16>>>(d);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
