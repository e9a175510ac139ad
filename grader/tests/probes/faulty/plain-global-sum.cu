// Every thread adds to one global total without an atomic.
#include <cstdio>

__global__ void sum(int *total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    *total += i + 1; // expect: race
}

int main() {
    int *total;
    cudaMalloc(&total, sizeof(int));
    cudaMemset(total, 0, sizeof(int));
    sum<<<2, 64>>>(total);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
