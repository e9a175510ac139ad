// expect: barrier-divergence
// A kernel with a barrier over the grid is launched in the usual way.
#include <cooperative_groups.h>
#include <cstdio>
__global__ void rotate(int* a, int* b, int n) {
    cooperative_groups::grid_group grid = cooperative_groups::this_grid();
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) a[i] = i;
    grid.sync(); // <- here
    if (i < n) b[i] = a[(i + 1) % n];
}
int main() {
    int n = 100, *a, *b, last;
    cudaMalloc(&a, n * sizeof(int)), cudaMalloc(&b, n * sizeof(int));
    void* arguments[] = {&a, &b, &n};
#ifdef CORRECTED
    cudaLaunchCooperativeKernel((void*)rotate, 4, 64, arguments);
#else
    rotate<<<4, 64>>>(a, b, n);
#endif
    cudaMemcpy(&last, b + 98, sizeof last, cudaMemcpyDeviceToHost);
    printf("%d\n", last);
    cudaFree(a), cudaFree(b);
}
