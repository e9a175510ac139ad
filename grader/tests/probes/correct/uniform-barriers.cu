// Barriers in branches and loops whose conditions differ only between blocks.
#include <cstdio>

__device__ int rotate(int *s, int v) {
    s[threadIdx.x] = v;
    __syncthreads();
    v = s[(threadIdx.x + 1) % blockDim.x];
    __syncthreads();
    return v;
}

__global__ void branches(int *out) {
    __shared__ int s[64];
    int v = threadIdx.x;
    if (blockIdx.x % 2) {
        s[threadIdx.x] = v * 10;
        __syncthreads();
        v = s[63 - threadIdx.x];
    } else {
        __syncthreads();
    }
    __syncthreads();
    for (unsigned k = 0; k < blockIdx.x; k++) v = rotate(s, v);
    if (threadIdx.x == 0) out[blockIdx.x] = v;
}

int main() {
    int h[4], *d;
    cudaMalloc(&d, sizeof h);
    branches<<<4, 64>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", h[0], h[1], h[2], h[3]);
    return 0;
}
