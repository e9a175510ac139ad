// expect: uninitialized-read|host-misuse
// The width of the 2D upload is given in elements, so only a quarter of each row arrives.
#include <cstdio>
const int ROWS = 12, COLS = 20;

__global__ void rowSums(const int *m, size_t pitch, int *sums) {
    const int *row = (const int *)((const char *)m + threadIdx.x * pitch);
    int s = 0;
    for (int c = 0; c < COLS; c++) s += row[c];
    sums[threadIdx.x] = s;
}

int main() {
    int m[ROWS][COLS], sums[ROWS], *d_m, *d_sums;
    for (int r = 0; r < ROWS; r++)
        for (int c = 0; c < COLS; c++) m[r][c] = r + c;
    size_t pitch;
    cudaMallocPitch(&d_m, &pitch, COLS * sizeof(int), ROWS);
    cudaMalloc(&d_sums, sizeof sums);
#ifdef CORRECTED
    cudaMemcpy2D(d_m, pitch, m, COLS * sizeof(int), COLS * sizeof(int), ROWS, cudaMemcpyHostToDevice);
#else
    cudaMemcpy2D(d_m, pitch, m, COLS * sizeof(int), COLS, ROWS, cudaMemcpyHostToDevice); // <- here
#endif
    rowSums<<<1, ROWS>>>(d_m, pitch, d_sums);
    cudaMemcpy(sums, d_sums, sizeof sums, cudaMemcpyDeviceToHost);
    printf("%d %d\n", sums[0], sums[ROWS - 1]);
    cudaFree(d_m);
    cudaFree(d_sums);
}
