// A shared total is read before the other threads' atomics are known to be done.
#include <cstdio>

__global__ void total(int *out) {
    __shared__ int sum;
    if (threadIdx.x == 0) sum = 0;
    __syncthreads();
    atomicAdd(&sum, 2); // expect: race
    if (threadIdx.x == 0) *out = sum; // expect: race
}

int main() {
    int *d;
    cudaMalloc(&d, sizeof(int));
    total<<<1, 96>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
