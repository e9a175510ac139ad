// Spare threads return before the barrier, and so count as having reached it.
#include <stdio.h>

__global__ void reverseChunks(int *out, int n) {
    __shared__ int s[64];
    int base = blockIdx.x * 64, i = base + threadIdx.x;
    if (i >= n) return;
    s[threadIdx.x] = i;
    __syncthreads();
    out[i] = s[min(64, n - base) - 1 - threadIdx.x];
}

int main() {
    int h[85], *d;
    cudaMalloc(&d, sizeof h);
    reverseChunks<<<3, 64>>>(d, 85);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", h[0], h[63], h[64], h[84]);
    return 0;
}
