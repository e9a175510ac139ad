// expect: out-of-bounds
// The transposed matrix is indexed with the input's row length, which is only right for square matrices.
#include <stdio.h>
#include <stdlib.h>
#define ROWS 10
#define COLS 30
int A[ROWS][COLS], B[COLS][ROWS];

__global__ void transpose(const int *in, int *out, int rows, int cols)
{
    int c = threadIdx.x, r = threadIdx.y;
#ifdef CORRECTED
    out[c * rows + r] = in[r * cols + c];
#else
    out[c * cols + r] = in[r * cols + c]; // <- here
#endif
}

int main(void)
{
    int *d_A, *d_B, r, c;
    for (r = 0; r < ROWS; r++)
        for (c = 0; c < COLS; c++) A[r][c] = 100 * r + c;
    cudaMalloc((void **)&d_A, sizeof(A));
    cudaMalloc((void **)&d_B, sizeof(B));
    cudaMemcpy(d_A, A, sizeof(A), cudaMemcpyHostToDevice);
    transpose<<<1, dim3(COLS, ROWS)>>>(d_A, d_B, ROWS, COLS);
    cudaMemcpy(B, d_B, sizeof(B), cudaMemcpyDeviceToHost);
    printf("%d\n", B[29][7]);
    cudaFree(d_A); cudaFree(d_B);
    return 0;
}
