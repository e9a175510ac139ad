// The output index leaves out the block, so blocks store different values in the same places.
#include <cstdio>

__global__ void number(int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[threadIdx.x] = i; // expect: race
}

int main() {
    int *d;
    cudaMalloc(&d, 128 * sizeof(int));
    cudaMemset(d, 0, 128 * sizeof(int));
    number<<<4, 32>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
