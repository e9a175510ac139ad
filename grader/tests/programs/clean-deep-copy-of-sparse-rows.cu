// expect: clean
// An array of structs that each own two arrays is copied deeply to the device and released again.
#include <stdio.h>
#include <stdlib.h>
#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line)
{
    if (code != cudaSuccess) {
        fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line);
        exit(code);
    }
}
#define ROWS 12
typedef struct { short count; int *column; double *value; } Row;

__global__ void spmv(const Row *rows, const double *x, double *y)
{
    int r = threadIdx.x;
    if (r >= ROWS) return;
    Row row = rows[r];
    double sum = 0;
    for (int k = 0; k < row.count; k++) sum += row.value[k] * x[row.column[k]];
    y[r] = sum;
}

static void *toDevice(const void *src, size_t bytes)
{
    void *d = NULL;
    if (bytes == 0) return NULL;
    gpuErrchk(cudaMalloc(&d, bytes));
    gpuErrchk(cudaMemcpy(d, src, bytes, cudaMemcpyHostToDevice));
    return d;
}

int main(void)
{
    Row staged[ROWS], back[ROWS], *d_rows;
    double x[ROWS], y[ROWS], value[3], *d_x, *d_y;
    int column[3], r, k;
    for (r = 0; r < ROWS; r++) {
        x[r] = r + 1;
        staged[r].count = r % 4;
        for (k = 0; k < r % 4; k++) { column[k] = (r + 5 * k) % ROWS; value[k] = k + 0.5; }
        staged[r].column = (int *)toDevice(column, r % 4 * sizeof(int));
        staged[r].value = (double *)toDevice(value, r % 4 * sizeof(double));
    }
    d_rows = (Row *)toDevice(staged, sizeof(staged));
    d_x = (double *)toDevice(x, sizeof(x));
    gpuErrchk(cudaMalloc((void **)&d_y, sizeof(y)));
    spmv<<<1, 32>>>(d_rows, d_x, d_y);
    gpuErrchk(cudaMemcpy(y, d_y, sizeof(y), cudaMemcpyDeviceToHost));
    printf("%.1f %.1f\n", y[4], y[ROWS - 1]);
    gpuErrchk(cudaMemcpy(back, d_rows, sizeof(back), cudaMemcpyDeviceToHost));
    for (r = 0; r < ROWS; r++) {
        gpuErrchk(cudaFree(back[r].column));
        gpuErrchk(cudaFree(back[r].value));
    }
    cudaFree(d_rows); cudaFree(d_x); cudaFree(d_y);
    gpuErrchk(cudaDeviceReset());
    return 0;
}
