// expect: uninitialized-read
// The accumulator of a matrix product is never set to zero.
#include <cstdio>
#include <vector>

__global__ void matmul(const float *a, const float *b, float *c, int n) {
    int col = blockIdx.x * blockDim.x + threadIdx.x, row = blockIdx.y * blockDim.y + threadIdx.y;
    if (row >= n || col >= n) return;
#ifdef CORRECTED
    float acc = 0;
#else
    float acc; // <- here
#endif
    for (int k = 0; k < n; k++) acc += a[row * n + k] * b[k * n + col]; // <- here
    c[row * n + col] = acc;
}

int main() {
    const int n = 20;
    const size_t bytes = n * n * sizeof(float);
    std::vector<float> h(n * n, 2.0f);
    float *a, *c;
    cudaMalloc(&a, bytes);
    cudaMalloc(&c, bytes);
    cudaMemcpy(a, h.data(), bytes, cudaMemcpyHostToDevice);
    matmul<<<dim3(2, 2), dim3(16, 16)>>>(a, a, c, n);
    cudaMemcpy(h.data(), c, bytes, cudaMemcpyDeviceToHost);
    printf("%g\n", h.back());
    cudaFree(a);
    cudaFree(c);
}
