// expect: race
// The first thread zeroes the total inside the kernel, while other blocks may already be adding to it.
#include <cstdio>

__global__ void pointsInCircle(int r, int *hits) {
    int x = blockIdx.x, y = threadIdx.x;
#ifndef CORRECTED
    if (x == 0 && y == 0) *hits = 0; // <- here
#endif
    __syncthreads();
    if (x * x + y * y < r * r) atomicAdd(hits, 1);
}

int main() {
    const int r = 64;
    int *d_hits, hits;
    cudaMalloc(&d_hits, sizeof hits);
#ifdef CORRECTED
    cudaMemset(d_hits, 0, sizeof hits);
#endif
    pointsInCircle<<<r, r>>>(r, d_hits);
    cudaMemcpy(&hits, d_hits, sizeof hits, cudaMemcpyDeviceToHost);
    printf("%d of %d\n", hits, r * r);
    cudaFree(d_hits);
}
