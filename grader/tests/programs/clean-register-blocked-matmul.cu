// expect: clean
// Each thread computes a two-by-two patch of a matrix product whose sides are not multiples of the tile.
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
#define T 16

__global__ void gemm(const float *A, const float *B, float *C, int M, int N, int K)
{
    __shared__ float As[T][T + 1], Bs[T][T + 1];
    float acc[2][2] = {}, a[2], b[2];
    int r0 = blockIdx.y * T, c0 = blockIdx.x * T, ty = threadIdx.y * 2, tx = threadIdx.x * 2;
    for (int k0 = 0; k0 < K; k0 += T) {
        for (int e = threadIdx.y * 8 + threadIdx.x; e < T * T; e += 64) {
            int r = e / T, c = e % T;
            As[r][c] = r0 + r < M && k0 + c < K ? A[(r0 + r) * K + k0 + c] : 0;
            Bs[r][c] = k0 + r < K && c0 + c < N ? B[(k0 + r) * N + c0 + c] : 0;
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < T; k++) {
            for (int i = 0; i < 2; i++) { a[i] = As[ty + i][k]; b[i] = Bs[k][tx + i]; }
            for (int i = 0; i < 4; i++) acc[i / 2][i % 2] += a[i / 2] * b[i % 2];
        }
        __syncthreads();
    }
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < 2; j++)
            if (r0 + ty + i < M && c0 + tx + j < N) C[(r0 + ty + i) * N + c0 + tx + j] = acc[i][j];
}

int main(void)
{
    static float A[37][29], B[29][43], C[37][43];
    float *dA, *dB, *dC, want;
    int i, j, k, wrong = 0;
    for (k = 0; k < 29; k++) {
        for (i = 0; i < 37; i++) A[i][k] = (float)((i + k) % 5);
        for (j = 0; j < 43; j++) B[k][j] = (float)(j * k % 7 - 3);
    }
    gpuErrchk(cudaMalloc((void **)&dA, sizeof(A)));
    gpuErrchk(cudaMalloc((void **)&dB, sizeof(B)));
    gpuErrchk(cudaMalloc((void **)&dC, sizeof(C)));
    gpuErrchk(cudaMemcpy(dA, A, sizeof(A), cudaMemcpyHostToDevice));
    gpuErrchk(cudaMemcpy(dB, &B, sizeof(B), cudaMemcpyHostToDevice));
    gemm<<<dim3(3, 3), dim3(8, 8)>>>(dA, dB, dC, 37, 43, 29);
    gpuErrchk(cudaPeekAtLastError());
    gpuErrchk(cudaMemcpy(&C[0][0], dC, sizeof(C), cudaMemcpyDeviceToHost));
    for (i = 0; i < 37; i++)
        for (j = 0; j < 43; j++) {
            for (want = 0, k = 0; k < 29; k++) want += A[i][k] * B[k][j];
            wrong += want != C[i][j];
        }
    printf("%d wrong\n", wrong);
    cudaFree(dA); cudaFree(dB); cudaFree(dC);
    return wrong != 0;
}
