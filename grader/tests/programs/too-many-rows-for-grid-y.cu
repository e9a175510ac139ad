// expect: driver-error
// The launch asks for one block per row in the grid's y dimension, which stops at 65,535.
#include <cstdio>
#include <algorithm>
#include <vector>

__global__ void rowIds(int *ids, int rows) {
    for (int r = blockIdx.y; r < rows; r += gridDim.y) ids[r] = r;
}

int main() {
    const int rows = 66000;
    std::vector<int> ids(rows);
    int *d;
    cudaMalloc(&d, rows * sizeof(int));
#ifdef CORRECTED
    dim3 grid(1, std::min(rows, 65535));
#else
    dim3 grid(1, rows); // <- here
#endif
    rowIds<<<grid, 1>>>(d, rows); // <- here
    cudaMemcpy(ids.data(), d, rows * sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d\n", ids.back());
    cudaFree(d);
}
