// Many threads store the same value, in shared and in global memory, which is no race.
#include <cstdio>

__global__ void search(int *found, int *perBlock, int divisor) {
    __shared__ int hit;
    hit = 0;
    __syncthreads();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < 100 && i % divisor == 0) {
        hit = 1;
        *found = divisor;
    }
    __syncthreads();
    perBlock[blockIdx.x] = hit;
}

int main() {
    int h[4], *d;
    cudaMalloc(&d, sizeof h);
    cudaMemset(d, 0, sizeof h);
    search<<<3, 64>>>(d, d + 1, 7);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("found %d, blocks %d %d %d\n", h[0], h[1], h[2], h[3]);
    return 0;
}
