// cudaMemset is given elements for bytes, so most accumulators start unwritten.
#include <cstdio>

__global__ void accumulate(int *sums) {
    for (int k = 0; k < 3; k++)
        sums[threadIdx.x] += k; // expect: uninitialized-read
}

int main() {
    const int n = 64;
    int *sums;
    cudaMalloc(&sums, n * sizeof(int));
    cudaMemset(sums, 0, n);
    accumulate<<<1, n>>>(sums);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
