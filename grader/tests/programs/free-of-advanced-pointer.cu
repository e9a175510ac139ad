// expect: driver-error|host-misuse
// The program walks a pointer through its buffer and then frees the moved pointer.
#include <cstdio>

__global__ void label(int *row, int id) { row[threadIdx.x] = id * 100 + threadIdx.x; }

int main() {
    const int rows = 4, cols = 32;
    int h[rows * cols], *base;
    cudaMalloc(&base, sizeof h);
    int *row = base;
    for (int r = 0; r < rows; r++) {
        if (r > 0) row += cols;
        label<<<1, cols>>>(row, r);
    }
    cudaMemcpy(h, base, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[cols], h[rows * cols - 1]);
#ifdef CORRECTED
    cudaFree(row - (rows - 1) * cols);
#else
    cudaFree(row); // <- here
#endif
}
