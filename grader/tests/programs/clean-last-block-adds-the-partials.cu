// expect: clean
// Each block publishes a partial sum behind a fence, and the block that takes the last ticket adds them up.
#include <cstdio>

__device__ unsigned tickets;

__global__ void sum(volatile int *partial, int *result) {
    __shared__ int blockSum;
    if (threadIdx.x == 0) blockSum = 0;
    __syncthreads();
    atomicAdd(&blockSum, (int)(blockIdx.x * blockDim.x + threadIdx.x));
    __syncthreads();
    if (threadIdx.x != 0) return;
    partial[blockIdx.x] = blockSum;
    __threadfence();
    if (atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1) {
        __threadfence();
        int total = 0;
        for (unsigned b = 0; b < gridDim.x; b++) total += partial[b];
        *result = total;
    }
}

int main() {
    int *partial, *result, h;
    cudaMalloc(&partial, 12 * sizeof(int));
    cudaMalloc(&result, sizeof h);
    sum<<<12, 64>>>(partial, result);
    cudaMemcpy(&h, result, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d\n", h);
    cudaFree(partial);
    cudaFree(result);
}
