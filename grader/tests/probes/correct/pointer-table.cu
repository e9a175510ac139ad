// Rows are reached through a table of device pointers, after another buffer was freed.
#include <cstdio>

__global__ void fill(int **rows) { rows[blockIdx.x][threadIdx.x] = 10 * blockIdx.x + threadIdx.x; }

int main() {
    int *rows[3], **table, *old, h[5];
    cudaMalloc(&old, sizeof h);
    cudaFree(old);
    for (int *&row : rows) cudaMalloc(&row, sizeof h);
    cudaMalloc(&table, sizeof rows);
    cudaMemcpy(table, rows, sizeof rows, cudaMemcpyHostToDevice);
    fill<<<3, 5>>>(table);
    cudaFree(table);
    for (int *row : rows) {
        cudaMemcpy(h, row, sizeof h, cudaMemcpyDeviceToHost);
        printf("%d %d\n", h[0], h[4]);
        cudaFree(row);
    }
    return 0;
}
