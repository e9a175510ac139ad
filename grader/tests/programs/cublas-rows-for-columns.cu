// expect: driver-error
// A matrix of 8 rows and 4 columns is given the length of a row as its leading dimension.
#include <cublas_v2.h>
#ifdef CORRECTED
const int LEADING = 8;
#else
const int LEADING = 4;
#endif
int main() {
    float *values, one = 1;
    cudaMalloc(&values, 44 * sizeof(float));
    cudaMemset(values, 0, 44 * sizeof(float));
    cublasHandle_t blas;
    cublasCreate(&blas);
    cublasSgemv(blas, CUBLAS_OP_N, 8, 4, &one, values, LEADING, values + 32, 1, &one, values + 36, 1); // <- here
    cublasDestroy(blas);
    cudaFree(values);
}
