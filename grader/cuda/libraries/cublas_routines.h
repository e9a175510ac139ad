// The routines of one precision. cublas.cpp includes this for each, with the type as `T`.

#define ROUTINE(name, ...) cublasStatus_t name(cublasHandle_t handle, __VA_ARGS__) { return with(handle, [&](Blas& call) {
#define END }); }
// A pointer `x` comes with its step `incx`, and a pointer `a` with its leading dimension `lda`.
#define VECTOR(name, count) call.vector(name, count, inc##name)
#define MATRIX(name, ...) MATRIX_OF(name, __VA_ARGS__, CUBLAS_OP_N)
#define MATRIX_OF(name, rows, columns, op, ...) call.matrix(name, rows, columns, "ld" #name, ld##name, op)

// Level 1.

ROUTINE(INDEX(amax), int n, const T* x, int incx, int* result) call.answer(result, place_of_extreme(call.fetch(VECTOR(x, n)), 1)); END
ROUTINE(INDEX(amin), int n, const T* x, int incx, int* result) call.answer(result, place_of_extreme(call.fetch(VECTOR(x, n)), -1)); END
ROUTINE(NAME(asum), int n, const T* x, int incx, T* result) call.answer(result, sum_of_sizes(call.fetch(VECTOR(x, n)))); END
ROUTINE(NAME(nrm2), int n, const T* x, int incx, T* result)
    const Matrix values = call.fetch(VECTOR(x, n));
    call.answer(result, sqrt(dot(values, values)));
END
ROUTINE(NAME(dot), int n, const T* x, int incx, const T* y, int incy, T* result)
    call.answer(result, dot(call.fetch(VECTOR(x, n)), call.fetch(VECTOR(y, n))));
END
ROUTINE(NAME(scal), int n, const T* alpha, T* x, int incx) call.store(VECTOR(x, n), call.fetch(VECTOR(x, n), call.scalar(alpha))); END
ROUTINE(NAME(axpy), int n, const T* alpha, const T* x, int incx, T* y, int incy)
    call.store(VECTOR(y, n), call.fetch(VECTOR(x, n), call.scalar(alpha)) + call.fetch(VECTOR(y, n)));
END
ROUTINE(NAME(copy), int n, const T* x, int incx, T* y, int incy) call.store(VECTOR(y, n), call.fetch(VECTOR(x, n))); END
ROUTINE(NAME(swap), int n, T* x, int incx, T* y, int incy)
    const Matrix one = call.fetch(VECTOR(x, n)), other = call.fetch(VECTOR(y, n));
    call.store(VECTOR(x, n), other), call.store(VECTOR(y, n), one);
END
ROUTINE(NAME(rot), int n, T* x, int incx, T* y, int incy, const T* cosine, const T* sine)
    const Matrix one = call.fetch(VECTOR(x, n)), other = call.fetch(VECTOR(y, n));
    const double c = call.scalar(cosine), s = call.scalar(sine);
    call.store(VECTOR(x, n), c * one + s * other), call.store(VECTOR(y, n), c * other + -s * one);
END

// Level 2.

ROUTINE(NAME(gemv), cublasOperation_t op, int m, int n, const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy)
    const Matrix it = transposed(call.fetch(MATRIX(a, m, n)), op);
    call.update(alpha, it, call.fetch(VECTOR(x, it.columns)), beta, VECTOR(y, it.rows));
END
ROUTINE(NAME(symv), cublasFillMode_t fill, int n, const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta, T* y, int incy)
    call.update(alpha, call.symmetric(MATRIX(a, n, n), fill), call.fetch(VECTOR(x, n)), beta, VECTOR(y, n));
END
ROUTINE(NAME(ger), int m, int n, const T* alpha, const T* x, int incx, const T* y, int incy, T* a, int lda)
    const auto result = MATRIX(a, m, n);
    call.store(result, call.fetch(VECTOR(x, m), call.scalar(alpha)) * as_row(call.fetch(VECTOR(y, n))) + call.fetch(result));
END
ROUTINE(NAME(trmv), GRADER_BLAS_TRIANGLE, int n, const T* a, int lda, T* x, int incx)
    call.store(VECTOR(x, n), call.triangle(MATRIX(a, n, n), fill, op, diagonal) * call.fetch(VECTOR(x, n)));
END
ROUTINE(NAME(trsv), GRADER_BLAS_TRIANGLE, int n, const T* a, int lda, T* x, int incx)
    call.store(VECTOR(x, n), solved(call.triangle(MATRIX(a, n, n), fill, op, diagonal), is_lower(fill, op), call.fetch(VECTOR(x, n))));
END

// Level 3.

ROUTINE(NAME(gemm), GRADER_BLAS_SIZES, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc)
    call.multiply(opa, opb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc);
END
ROUTINE(NAME(gemmBatched), GRADER_BLAS_SIZES, const T* alpha, const T* const* a, int lda, const T* const* b, int ldb, const T* beta, T* const* c, int ldc, int count)
    const auto lefts = call.pointers(a, count), rights = call.pointers(b, count);
    const auto results = call.pointers(c, count);
    for (int at = 0; at < count; at++) call.multiply(opa, opb, m, n, k, alpha, lefts[at], lda, rights[at], ldb, beta, results[at], ldc);
END
ROUTINE(NAME(gemmStridedBatched), GRADER_BLAS_SIZES, const T* alpha, const T* a, int lda, long long stepa, const T* b, int ldb, long long stepb,
        const T* beta, T* c, int ldc, long long stepc, int count)
    for (int at = 0; at < count; at++) call.multiply(opa, opb, m, n, k, alpha, a + at * stepa, lda, b + at * stepb, ldb, beta, c + at * stepc, ldc);
END
ROUTINE(NAME(geam), cublasOperation_t opa, cublasOperation_t opb, int m, int n, const T* alpha, const T* a, int lda, const T* beta, const T* b, int ldb, T* c, int ldc)
    const auto left = MATRIX(a, m, n, opa), right = MATRIX(b, m, n, opb);
    const auto result = MATRIX(c, m, n);
    call.store(result, call.fetch(left, call.scalar(alpha)) + call.fetch(right, call.scalar(beta)));
END
ROUTINE(NAME(symm), cublasSideMode_t side, cublasFillMode_t fill, int m, int n, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc)
    const int size = side == CUBLAS_SIDE_LEFT ? m : n;
    const Matrix it = call.symmetric(MATRIX(a, size, size), fill), other = call.fetch(MATRIX(b, m, n));
    call.update(alpha, side == CUBLAS_SIDE_LEFT ? it : other, side == CUBLAS_SIDE_LEFT ? other : it, beta, MATRIX(c, m, n));
END
ROUTINE(NAME(syrk), cublasFillMode_t fill, cublasOperation_t op, int n, int k, const T* alpha, const T* a, int lda, const T* beta, T* c, int ldc)
    const Matrix it = call.fetch(MATRIX(a, n, k, op));
    auto result = MATRIX(c, n, n);
    result.fill = fill;
    call.update(alpha, it, transposed(it), beta, result);
END
ROUTINE(NAME(trmm), cublasSideMode_t side, GRADER_BLAS_TRIANGLE, int m, int n, const T* alpha, const T* a, int lda, const T* b, int ldb, T* c, int ldc)
    const int size = side == CUBLAS_SIDE_LEFT ? m : n;
    const Matrix it = call.triangle(MATRIX(a, size, size), fill, op, diagonal), other = call.fetch(MATRIX(b, m, n), call.scalar(alpha));
    call.store(MATRIX(c, m, n), side == CUBLAS_SIDE_LEFT ? it * other : other * it);
END
ROUTINE(NAME(trsm), cublasSideMode_t side, GRADER_BLAS_TRIANGLE, int m, int n, const T* alpha, const T* a, int lda, T* b, int ldb)
    // With the triangle on the right, it is the transposed system that is solved.
    const bool is_right = side == CUBLAS_SIDE_RIGHT;
    const int size = is_right ? n : m;
    const Matrix it = call.triangle(MATRIX(a, size, size), fill, op, diagonal), other = call.fetch(MATRIX(b, m, n), call.scalar(alpha));
    call.store(MATRIX(b, m, n), transposed(solved(transposed(it, is_right), is_lower(fill, op) != is_right, transposed(other, is_right)), is_right));
END

#undef T
#undef NAME
#undef INDEX
