// A factorial kept in a float outgrows the int that it is converted to.
#include <cstdio>

__global__ void factorials(int *out) {
    float f = 1;
    for (int k = 2; k <= threadIdx.x; k++) f *= k;
    out[threadIdx.x] = f; // expect: arithmetic
}

int main() {
    int *d;
    cudaMalloc(&d, 16 * sizeof(int));
    factorials<<<1, 16>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
