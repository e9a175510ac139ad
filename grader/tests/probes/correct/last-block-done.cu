// A fence and a ticket let the last block to finish add up the others' results.
#include <cstdio>

__device__ unsigned tickets = 0;

__global__ void total(volatile int *partial, int *result) {
    __shared__ int sum;
    __shared__ bool last;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd(&sum, (int)(blockIdx.x * blockDim.x + threadIdx.x));
    __syncthreads();
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = sum;
        __threadfence();
        last = atomicInc(&tickets, gridDim.x - 1) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (last && threadIdx.x < gridDim.x) atomicAdd(result, partial[threadIdx.x]);
}

int main() {
    int h, *partial, *result;
    cudaMalloc(&partial, 10 * sizeof(int));
    cudaMalloc(&result, sizeof(int));
    for (int blocks = 10; blocks > 0; blocks -= 7) {
        cudaMemset(result, 0, sizeof(int));
        total<<<blocks, 64>>>(partial, result);
        cudaMemcpy(&h, result, sizeof h, cudaMemcpyDeviceToHost);
        printf("%d blocks: %d\n", blocks, h);
    }
    return 0;
}
