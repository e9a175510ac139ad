// expect: clean
// cuBLAS at all three levels, and cuFFT's plans of each shape.
#include <cublas_v2.h>
#include <cufft.h>

#include <cstdio>
#include <vector>

constexpr int COUNT = 4096;

// Small whole numbers, so that every order of summing gives the same.
template <class T> struct Buffer {
    T* data;
    Buffer(int salt) {
        std::vector<T> values(COUNT);
        for (int i = 0; i < COUNT; i++) values[i] = (i * i + salt * i) % 7 - 3 + (i % 11 == 0 ? 8 : 0);
        cudaMalloc(&data, COUNT * sizeof(T));
        cublasSetVector(COUNT, sizeof(T), values.data(), 1, data, 1);
    }
    ~Buffer() { cudaFree(data); }
};

template <class T> void show(const char* name, int status, const T* values, int count, const char* format = "%s %d %.2f\n") {
    std::vector<T> copy(count);
    cublasGetVector(count, sizeof(T), values, 1, copy.data(), 1);
    double sum = 0;
    for (int i = 0; i < count; i++) sum += double(copy[i]) * (i % 31 + 1);
    printf(format, name, status, sum);
}

#define BLAS(T, name, ...)                                   \
    {                                                        \
        const Buffer<T> first(1), second(2), third(3);       \
        T *a = first.data, *b = second.data, *c = third.data; \
        const T two = 2, zero = 0;                           \
        show(#name, cublas##name(blas, __VA_ARGS__), c, COUNT); \
    }

#define FFT(T, count, planning, name, ...)                                   \
    {                                                                        \
        const Buffer<T> first(1), second(2);                                 \
        T *a = first.data, *b = second.data;                                 \
        cufftHandle plan;                                                    \
        planning;                                                            \
        show(#name, cufftExec##name(plan, __VA_ARGS__), b, count, "%s %d %.4g\n"); \
        cufftDestroy(plan);                                                  \
    }

int main() {
    const cublasOperation_t N = CUBLAS_OP_N, T = CUBLAS_OP_T;
    const cublasFillMode_t LOWER = CUBLAS_FILL_MODE_LOWER, UPPER = CUBLAS_FILL_MODE_UPPER;
    cublasHandle_t blas;
    cublasCreate(&blas);
    BLAS(float, Saxpy, 100, &two, a, 3, c, -2)
    BLAS(double, Dscal, 100, &two, c, 5)
    BLAS(float, Scopy, 50, a, 2, c, 1)
    BLAS(float, Sswap, 50, a, 1, c, 3)
    BLAS(double, Drot, 50, c, 1, a, 1, &two, &two)
    BLAS(float, Sgemv, N, 7, 5, &two, a, 9, b, 2, &two, c, 1)
    BLAS(double, Dgemv, T, 7, 5, &two, a, 9, b, 1, &zero, c, 3)
    BLAS(float, Ssymv, UPPER, 6, &two, a, 8, b, 1, &two, c, 1)
    BLAS(float, Sger, 4, 6, &two, a, 1, b, 2, c, 5)
    BLAS(float, Strmv, LOWER, T, CUBLAS_DIAG_UNIT, 6, a, 7, c, 1)
    BLAS(double, Dtrsv, UPPER, N, CUBLAS_DIAG_NON_UNIT, 6, a, 10, c, 1)
    BLAS(float, Sgemm, N, N, 33, 20, 17, &two, a, 40, b, 17, &zero, c, 35)
    BLAS(double, Dgemm, T, T, 9, 20, 17, &two, a, 18, b, 21, &two, c, 9)
    BLAS(float, SgemmStridedBatched, N, T, 4, 5, 6, &two, a, 4, 30, b, 5, 0, &two, c, 4, 25, 3)
    BLAS(float, Sgeam, T, N, 6, 9, &two, a, 9, &zero, b, 6, c, 7)
    BLAS(float, Ssymm, CUBLAS_SIDE_RIGHT, LOWER, 5, 7, &two, a, 8, b, 5, &two, c, 6)
    BLAS(double, Dsyrk, UPPER, T, 6, 4, &two, a, 5, &two, c, 7)
    BLAS(float, Strmm, CUBLAS_SIDE_LEFT, UPPER, N, CUBLAS_DIAG_NON_UNIT, 5, 3, &two, a, 6, b, 5, c, 5)
    BLAS(double, Dtrsm, CUBLAS_SIDE_RIGHT, LOWER, T, CUBLAS_DIAG_NON_UNIT, 4, 6, &two, a, 10, c, 5)
    BLAS(double, Dtrsm, CUBLAS_SIDE_LEFT, LOWER, N, CUBLAS_DIAG_UNIT, 4, 6, &two, a, 10, c, 5)
    {
        const Buffer<float> x(4), y(5);
        float dot, norm, sum;
        int most, least;
        cublasSdot(blas, 300, x.data, 1, y.data, 2, &dot), cublasSnrm2(blas, 300, x.data, 1, &norm), cublasSasum(blas, 300, x.data, 3, &sum);
        cublasIsamax(blas, 300, x.data, 1, &most), cublasIsamin(blas, 300, x.data, 1, &least);
        printf("%g %.3f %g %d %d\n", dot, norm, sum, most, least);
    }
    cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
    BLAS(double, Ddot, 100, a, 1, b, 1, c + 3)
    BLAS(float, Saxpy, 100, b + 1, a, 1, c, 1)
    cublasDestroy(blas);

    using C = cufftComplex;
    using Z = cufftDoubleComplex;
    int sizes[] = {4, 6}, wider[] = {5, 8};
    FFT(float, 200, cufftPlan1d(&plan, 35, CUFFT_C2C, 2), C2C, (C*)a, (C*)b, CUFFT_FORWARD)
    FFT(double, 200, cufftPlan2d(&plan, 6, 10, CUFFT_Z2Z), Z2Z, (Z*)b, (Z*)b, CUFFT_INVERSE)
    FFT(float, 200, cufftPlan1d(&plan, 15, CUFFT_R2C, 3), R2C, a, (C*)b)
    FFT(double, 400, cufftPlan3d(&plan, 3, 4, 10, CUFFT_D2Z), D2Z, b, (Z*)b)
    FFT(double, 400, cufftPlanMany(&plan, 2, sizes, wider, 2, 90, sizes, 1, 30, CUFFT_Z2Z, 2), Z2Z, (Z*)a, (Z*)b, CUFFT_FORWARD)
    FFT(float, 54, cufftPlan2d(&plan, 6, 9, CUFFT_R2C); cufftExecR2C(plan, b, (C*)a); cufftDestroy(plan); cufftPlan2d(&plan, 6, 9, CUFFT_C2R), C2R, (C*)a, b)
}
