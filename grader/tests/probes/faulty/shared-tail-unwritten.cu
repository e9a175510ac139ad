// The last block fills only part of its shared array and then sums all of it.
#include <cstdio>

__global__ void blockSums(int *out, int n) {
    __shared__ int s[64];
    int i = blockIdx.x * 64 + threadIdx.x;
    if (i < n) s[threadIdx.x] = i;
    __syncthreads();
    if (threadIdx.x != 0) return;
    int sum = 0;
    for (int k = 0; k < 64; k++)
        sum += s[k]; // expect: uninitialized-read
    out[blockIdx.x] = sum;
}

int main() {
    int *d;
    cudaMalloc(&d, 2 * sizeof(int));
    blockSums<<<2, 64>>>(d, 100);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
