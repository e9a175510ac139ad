// expect: host-misuse|out-of-bounds
// A matrix of separately allocated rows is uploaded as one block, which overruns its table of row pointers.
#include <stdio.h>
#include <stdlib.h>
#define N 24

__global__ void rowSums(const float *a, float *sums)
{
    float s = 0;
    for (int j = 0; j < N; j++) s += a[threadIdx.x * N + j];
    sums[threadIdx.x] = s;
}

float **allocMatrix(int n)
{
    int i, j;
    float **m = (float **)malloc(n * sizeof(float *));
    for (i = 0; i < n; i++) {
        m[i] = (float *)malloc(n * sizeof(float));
        for (j = 0; j < n; j++) m[i][j] = (float)(i + j);
    }
    return m;
}

int main(void)
{
    float **A, *d_A, *d_s, s[N];
    int i;
    A = allocMatrix(N);
    cudaMalloc((void **)&d_A, N * N * sizeof(float));
    cudaMalloc((void **)&d_s, sizeof(s));
#ifdef CORRECTED
    for (i = 0; i < N; i++) cudaMemcpy(d_A + i * N, A[i], N * sizeof(float), cudaMemcpyHostToDevice);
#else
    cudaMemcpy(d_A, A, N * N * sizeof(float), cudaMemcpyHostToDevice); // <- here
#endif
    rowSums<<<1, N>>>(d_A, d_s);
    cudaMemcpy(s, d_s, sizeof(s), cudaMemcpyDeviceToHost);
    printf("%.0f %.0f\n", s[0], s[N - 1]);
    for (i = 0; i < N; i++) free(A[i]);
    free(A); cudaFree(d_A); cudaFree(d_s);
    return 0;
}
