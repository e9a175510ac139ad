// expect: host-misuse|out-of-bounds
// The local array has room for one sum per block, but the download brings one value per thread.
#include <cstdio>
#define BLOCKS 8
#define THREADS 64

__global__ void blockSums(int *v) {
    __shared__ int s[THREADS];
    s[threadIdx.x] = blockIdx.x * blockDim.x + threadIdx.x;
    __syncthreads();
    for (int half = THREADS / 2; half > 0; half >>= 1) {
        if (threadIdx.x < half) s[threadIdx.x] += s[threadIdx.x + half];
        __syncthreads();
    }
    if (threadIdx.x == 0) v[blockIdx.x] = s[0];
}

int main() {
    const size_t size = BLOCKS * THREADS * sizeof(int);
    int partial[BLOCKS];
    int *d;
    cudaMalloc(&d, size);
    cudaMemset(d, 0, size);
    blockSums<<<BLOCKS, THREADS>>>(d);
#ifdef CORRECTED
    cudaMemcpy(partial, d, sizeof partial, cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(partial, d, size, cudaMemcpyDeviceToHost); // <- here
#endif
    int total = 0;
    for (int p : partial) total += p;
    printf("%d\n", total);
    cudaFree(d);
}
