// The block grew to 96 threads and its static shared array stayed at 64.
#include <cstdio>

__global__ void stage(int *out) {
    __shared__ int cache[64];
    cache[threadIdx.x] = threadIdx.x; // expect: out-of-bounds
    __syncthreads();
    if (threadIdx.x == 0) *out = cache[63];
}

int main() {
    int *d;
    cudaMalloc(&d, sizeof(int));
    stage<<<1, 96>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
