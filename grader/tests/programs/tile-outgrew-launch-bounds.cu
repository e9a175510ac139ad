// expect: driver-error
// The tile grew to 32 by 32 threads, but the kernel's launch bounds still promise at most 256.
#include <cstdio>
constexpr int TILE = 32;

#ifdef CORRECTED
__global__ void __launch_bounds__(TILE * TILE) timesTable(int *t) {
#else
__global__ void __launch_bounds__(256, 2) timesTable(int *t) { // <- here
#endif
    t[threadIdx.y * TILE + threadIdx.x] = threadIdx.y * threadIdx.x;
}

int main() {
    int *d, h[TILE][TILE] = {};
    cudaMalloc(&d, sizeof h);
    timesTable<<<1, dim3(TILE, TILE)>>>(d); // <- here
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d\n", h[7][8]);
    cudaFree(d);
    return h[7][8] != 56;
}
