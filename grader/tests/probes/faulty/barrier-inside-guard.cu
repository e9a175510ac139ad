// A barrier sits inside the row guard, and the rows of the last block skip to the next one.
#include <stdio.h>

__global__ void rows(int *out, int height) {
    int y = blockIdx.y * blockDim.y + threadIdx.y, v = 0;
    if (y < height) {
        v = y + threadIdx.x;
        __syncthreads(); // expect: barrier-divergence
    }
    __syncthreads(); // expect: barrier-divergence
    if (y < height) out[y * 32 + threadIdx.x] = v;
}

int main() {
    int *d;
    cudaMalloc(&d, 6 * 32 * sizeof(int));
    rows<<<dim3(1, 2), dim3(32, 4)>>>(d, 6);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
