// expect: race
// A buffer is overwritten while other blocks still read it.
#include <cooperative_groups.h>
#include <cstdio>
__global__ void rotate(int* a, int* b, int n) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] = i;
    grid.sync();
    if (i < n) b[i] = a[(i + 1) % n]; // <- here
#ifdef CORRECTED
    grid.sync();
#else
    __syncthreads();
#endif
    if (i < n) a[i] = -1; // <- here
}
int main() {
    int n = 100, *a, *b, last;
    cudaMalloc(&a, n * sizeof(int)), cudaMalloc(&b, n * sizeof(int));
    void* arguments[] = {&a, &b, &n};
    cudaLaunchCooperativeKernel((void*)rotate, 4, 64, arguments);
    cudaMemcpy(&last, b + 98, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d\n", last);
    cudaFree(a), cudaFree(b);
}
