// The old warp-synchronous reduction: volatile does not keep lanes in step.
#include <cstdio>

__device__ void lastWarp(volatile int *s, unsigned tid)
{
    for (int d = 32; d > 0; d >>= 1)
        s[tid] += s[tid + d]; // expect: race
}

__global__ void reduce(int *out)
{
    __shared__ int s[64];
    s[threadIdx.x] = threadIdx.x + 1;
    __syncthreads();
    if (threadIdx.x < 32) lastWarp(s, threadIdx.x);
    if (threadIdx.x == 0) *out = s[0];
}

int main()
{
    int *d;
    cudaMalloc(&d, sizeof(int));
    reduce<<<1, 64>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
