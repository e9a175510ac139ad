// The grid is rounded up and nothing stops the spare threads from writing.
#include <stdio.h>

__global__ void iota(int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = i; // expect: out-of-bounds
}

int main(void) {
    int n = 1000, *d_out;
    cudaMalloc((void **)&d_out, n * sizeof(int));
    iota<<<(n + 255) / 256, 256>>>(d_out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d_out);
    return 0;
}
