// __syncthreads is trusted to order one block's write before another block's read.
#include <cstdio>

__device__ int partial[4];

__global__ void twoPhases(int *out) {
    if (threadIdx.x == 0) partial[blockIdx.x] = blockIdx.x + 1; // expect: race
    __syncthreads();
    if (blockIdx.x == 0 && threadIdx.x < 4)
        out[threadIdx.x] = partial[threadIdx.x]; // expect: race
}

int main() {
    int *d;
    cudaMalloc(&d, 4 * sizeof(int));
    twoPhases<<<4, 32>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
