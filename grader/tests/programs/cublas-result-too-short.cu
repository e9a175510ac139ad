// expect: out-of-bounds
// The product's buffer is counted in elements and not in bytes.
#include <cublas_v2.h>
int main() {
    float *a, *c, one = 1, zero = 0;
    cudaMalloc(&a, 64 * sizeof(float));
    cudaMemset(a, 0, 64 * sizeof(float));
#ifdef CORRECTED
    cudaMalloc(&c, 64 * sizeof(float));
#else
    cudaMalloc(&c, 64);
#endif
    cublasHandle_t blas;
    cublasCreate(&blas);
    cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &one, a, 8, a, 8, &zero, c, 8); // <- here
    cublasDestroy(blas);
    cudaFree(a), cudaFree(c);
}
