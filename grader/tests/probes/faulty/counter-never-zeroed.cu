// An atomic adds to a global counter that nobody set to zero.
#include <cstdio>

__global__ void countEven(int *counter) {
    if (threadIdx.x % 2 == 0)
        atomicAdd(counter, 1); // expect: uninitialized-read
}

int main() {
    int *counter;
    cudaMalloc(&counter, sizeof(int));
    countEven<<<2, 32>>>(counter);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(counter);
    return 0;
}
