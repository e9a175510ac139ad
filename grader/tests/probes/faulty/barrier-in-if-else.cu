// The two warps of a block wait at different barriers.
#include <cstdio>

__global__ void split(int *out) {
    if (threadIdx.x < 32) {
        out[threadIdx.x] = 1;
        __syncthreads(); // expect: barrier-divergence
    } else {
        out[threadIdx.x] = 2;
        __syncthreads(); // expect: barrier-divergence
    }
}

int main() {
    int *d;
    cudaMalloc(&d, 64 * sizeof(int));
    split<<<1, 64>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
