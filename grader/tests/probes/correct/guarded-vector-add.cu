// A 1D launch with more threads than elements, and the guard that makes it safe.
#include <stdio.h>

__global__ void vecAdd(const float *A, const float *B, float *C, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) C[i] = A[i] + B[i];
}

int main(void) {
    const int n = 1000;
    float h_A[n], h_B[n], h_C[n], *d_A, *d_B, *d_C;
    for (int i = 0; i < n; i++) { h_A[i] = i; h_B[i] = 0.5f * i; }
    cudaMalloc((void **)&d_A, sizeof h_A);
    cudaMalloc((void **)&d_B, sizeof h_B);
    cudaMalloc((void **)&d_C, sizeof h_C);
    cudaMemcpy(d_A, h_A, sizeof h_A, cudaMemcpyHostToDevice);
    cudaMemcpy(d_B, h_B, sizeof h_B, cudaMemcpyHostToDevice);
    vecAdd<<<(n + 255) / 256, 256>>>(d_A, d_B, d_C, n);
    cudaMemcpy(h_C, d_C, sizeof h_C, cudaMemcpyDeviceToHost);
    printf("%.1f %.1f %.1f\n", h_C[1], h_C[256], h_C[n - 1]);
    cudaFree(d_A); cudaFree(d_B); cudaFree(d_C);
    return 0;
}
