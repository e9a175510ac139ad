// One thread resets a global counter while other blocks already add to it atomically.
#include <cstdio>

__global__ void count(int *counter) {
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *counter = 0; // expect: race
    __syncthreads();
    atomicAdd(counter, 1); // expect: race
}

int main() {
    int previous = 99, *counter;
    cudaMalloc(&counter, sizeof(int));
    cudaMemcpy(counter, &previous, sizeof(int), cudaMemcpyHostToDevice);
    count<<<3, 32>>>(counter);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
