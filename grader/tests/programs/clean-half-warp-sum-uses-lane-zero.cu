// expect: clean
// Sixteen lanes sum with shuffles, and the values from absent lanes end up only in lanes whose sums are dropped.
#include <cstdio>

__device__ float sumOfSixteen(float v) {
    for (int step = 8; step > 0; step /= 2) v += __shfl_down_sync(0xffffu, v, step);
    return __shfl_sync(0xffffu, v, 0);
}

__global__ void centre(float *out) {
    float mine = 16 * blockIdx.x + threadIdx.x;
    out[blockIdx.x * blockDim.x + threadIdx.x] = mine - sumOfSixteen(mine) / 16;
}

int main() {
    float *d, h[48];
    cudaMalloc(&d, sizeof h);
    centre<<<3, 16>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%g %g\n", h[0], h[47]);
    cudaFree(d);
}
