// A tiled matrix product with both of its barriers.
#include <stdio.h>
#define T 8
#define N 24

__global__ void MatMulKernel(float* M, float* P) {
  __shared__ float As[T][T], Bs[T][T];
  int tx = threadIdx.x, ty = threadIdx.y;
  int Row = blockIdx.y * T + ty, Col = blockIdx.x * T + tx;
  float acc = 0;
  for (int ph = 0; ph < N / T; ++ph) {
    As[ty][tx] = M[Row * N + ph * T + tx];
    Bs[ty][tx] = M[(ph * T + ty) * N + Col];
    __syncthreads();
#pragma unroll
    for (int k = 0; k < T; ++k) acc += As[ty][k] * Bs[k][tx];
    __syncthreads();
  }
  P[Row * N + Col] = acc;
}

int main() {
  float h[N * N], *M, *P;
  for (int i = 0; i < N * N; i++) h[i] = i % 7 - 2;
  cudaMalloc((void**)&M, sizeof(h));
  cudaMalloc((void**)&P, sizeof(h));
  cudaMemcpy(M, h, sizeof(h), cudaMemcpyHostToDevice);
  MatMulKernel<<<dim3(N / T, N / T), dim3(T, T)>>>(M, P);
  cudaMemcpy(h, P, sizeof(h), cudaMemcpyDeviceToHost);
  printf("%g %g %g\n", h[0], h[100], h[N * N - 1]);
  return 0;
}
