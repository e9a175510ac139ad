// More blocks are launched than a __device__ array has slots.
#include <cstdio>

__device__ int perBlock[6];

__global__ void report() {
    if (threadIdx.x == 0)
        perBlock[blockIdx.x] = blockDim.x; // expect: out-of-bounds
}

int main() {
    report<<<7, 32>>>();
    cudaError_t status = cudaDeviceSynchronize();
    puts(cudaGetErrorName(status));
    return 0;
}
