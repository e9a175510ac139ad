// The parts of cuBLAS that courses use, in single and double precision. libraries/cublas.cpp defines them.
#ifndef CUBLAS_V2_H_
#define CUBLAS_V2_H_
#define CUBLAS_API_H_
#pragma GCC system_header

#include <cuComplex.h>

#define GRADER_BLAS_STATUSES(X) \
    X(SUCCESS, 0) X(NOT_INITIALIZED, 1) X(ALLOC_FAILED, 3) X(INVALID_VALUE, 7) X(ARCH_MISMATCH, 8) X(MAPPING_ERROR, 11) \
    X(EXECUTION_FAILED, 13) X(INTERNAL_ERROR, 14) X(NOT_SUPPORTED, 15) X(LICENSE_ERROR, 16)
#define GRADER_BLAS_STATUS(name, code) CUBLAS_STATUS_##name = code,
typedef enum { GRADER_BLAS_STATUSES(GRADER_BLAS_STATUS) } cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH } cublasMath_t;
typedef struct cublasContext* cublasHandle_t;

// Each function with its parameters after the handle. `P` and `p` are the letter of the precision.
#define GRADER_BLAS_VECTOR(T, name) T *name, int inc##name
#define GRADER_BLAS_MATRIX(T, name) T *name, int ld##name
#define GRADER_BLAS_SIZES cublasOperation_t opa, cublasOperation_t opb, int m, int n, int k
#define GRADER_BLAS_TRIANGLE cublasFillMode_t fill, cublasOperation_t op, cublasDiagType_t diagonal
#define GRADER_BLAS_FUNCTIONS(X, V, M, T, P, p)                                                                             \
    X(I##p##amax, int n, V(const T, x), int* result)                                                                        \
    X(I##p##amin, int n, V(const T, x), int* result)                                                                        \
    X(P##asum, int n, V(const T, x), T* result)                                                                             \
    X(P##nrm2, int n, V(const T, x), T* result)                                                                             \
    X(P##dot, int n, V(const T, x), V(const T, y), T* result)                                                               \
    X(P##scal, int n, const T* alpha, V(T, x))                                                                              \
    X(P##axpy, int n, const T* alpha, V(const T, x), V(T, y))                                                               \
    X(P##copy, int n, V(const T, x), V(T, y))                                                                               \
    X(P##swap, int n, V(T, x), V(T, y))                                                                                     \
    X(P##rot, int n, V(T, x), V(T, y), const T* cosine, const T* sine)                                                      \
    X(P##gemv, cublasOperation_t op, int m, int n, const T* alpha, M(const T, a), V(const T, x), const T* beta, V(T, y))    \
    X(P##symv, cublasFillMode_t fill, int n, const T* alpha, M(const T, a), V(const T, x), const T* beta, V(T, y))          \
    X(P##ger, int m, int n, const T* alpha, V(const T, x), V(const T, y), M(T, a))                                          \
    X(P##trmv, GRADER_BLAS_TRIANGLE, int n, M(const T, a), V(T, x))                                                         \
    X(P##trsv, GRADER_BLAS_TRIANGLE, int n, M(const T, a), V(T, x))                                                         \
    X(P##gemm, GRADER_BLAS_SIZES, const T* alpha, M(const T, a), M(const T, b), const T* beta, M(T, c))                     \
    X(P##gemmBatched, GRADER_BLAS_SIZES, const T* alpha, M(const T* const, a), M(const T* const, b), const T* beta, M(T* const, c), int count) \
    X(P##gemmStridedBatched, GRADER_BLAS_SIZES, const T* alpha, M(const T, a), long long stepa, M(const T, b), long long stepb, const T* beta, M(T, c), long long stepc, int count) \
    X(P##geam, cublasOperation_t opa, cublasOperation_t opb, int m, int n, const T* alpha, M(const T, a), const T* beta, M(const T, b), M(T, c)) \
    X(P##symm, cublasSideMode_t side, cublasFillMode_t fill, int m, int n, const T* alpha, M(const T, a), M(const T, b), const T* beta, M(T, c)) \
    X(P##syrk, cublasFillMode_t fill, cublasOperation_t op, int n, int k, const T* alpha, M(const T, a), const T* beta, M(T, c)) \
    X(P##trmm, cublasSideMode_t side, GRADER_BLAS_TRIANGLE, int m, int n, const T* alpha, M(const T, a), M(const T, b), M(T, c)) \
    X(P##trsm, cublasSideMode_t side, GRADER_BLAS_TRIANGLE, int m, int n, const T* alpha, M(const T, a), M(T, b))
#define GRADER_BLAS_DECLARE(name, ...) cublasStatus_t cublas##name(cublasHandle_t, __VA_ARGS__);

#ifdef __cplusplus
extern "C" {
#endif
GRADER_BLAS_FUNCTIONS(GRADER_BLAS_DECLARE, GRADER_BLAS_VECTOR, GRADER_BLAS_MATRIX, float, S, s)
GRADER_BLAS_FUNCTIONS(GRADER_BLAS_DECLARE, GRADER_BLAS_VECTOR, GRADER_BLAS_MATRIX, double, D, d)
cublasStatus_t cublasCreate(cublasHandle_t*);
cublasStatus_t cublasDestroy(cublasHandle_t);
cublasStatus_t cublasSetStream(cublasHandle_t, cudaStream_t);
cublasStatus_t cublasGetStream(cublasHandle_t, cudaStream_t*);
cublasStatus_t cublasSetPointerMode(cublasHandle_t, cublasPointerMode_t);
cublasStatus_t cublasGetPointerMode(cublasHandle_t, cublasPointerMode_t*);
cublasStatus_t cublasSetMathMode(cublasHandle_t, cublasMath_t);
cublasStatus_t cublasSetVector(int n, int size, const void* from, int from_step, void* to, int to_step);
cublasStatus_t cublasGetVector(int n, int size, const void* from, int from_step, void* to, int to_step);
cublasStatus_t cublasSetMatrix(int rows, int columns, int size, const void* from, int from_rows, void* to, int to_rows);
cublasStatus_t cublasGetMatrix(int rows, int columns, int size, const void* from, int from_rows, void* to, int to_rows);
const char* cublasGetStatusName(cublasStatus_t);
const char* cublasGetStatusString(cublasStatus_t);
#ifdef __cplusplus
}
#endif
#endif
