// cuBLAS. A call fetches its operands, computes in doubles on the host, and stores its result.
#include <cublas_v2.h>

#include <mutex>
#include <set>

#include "library.h"

using namespace __grader;

// Adds the product of two matrices to a third. All are stored column by column.
extern "C" __attribute__((visibility("default"))) int graderMultiply(size_t m, size_t k, size_t n, const double* a, const double* b, double* c);

struct cublasContext {
    cudaStream_t stream = 0;
    cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST;
};

namespace {

std::mutex lock;
std::set<cublasHandle_t>& handles = *new std::set<cublasHandle_t>;

// A matrix on the host.
struct Matrix {
    size_t rows, columns;
    std::vector<double> values = std::vector<double>(rows * columns);

    double& operator()(size_t row, size_t column) { return values[column * rows + row]; }
};

Matrix transposed(Matrix it, bool is_wanted = true) {
    if (!is_wanted) return it;
    Matrix result = {it.columns, it.rows};
    for (size_t column = 0; column < it.columns; column++)
        for (size_t row = 0; row < it.rows; row++) result(column, row) = it(row, column);
    return result;
}

Matrix operator*(const Matrix& a, const Matrix& b) {
    Matrix c = {a.rows, b.columns};
    return graderMultiply(a.rows, a.columns, b.columns, a.values.data(), b.values.data(), c.values.data()), c;
}

Matrix operator*(double factor, Matrix it) {
    for (double& value : it.values) value *= factor;
    return it;
}

Matrix operator+(Matrix a, const Matrix& b) {
    for (size_t at = 0; at < a.values.size(); at++) a.values[at] += b.values[at];
    return a;
}

// Solves `a * x = b` by substitution.
Matrix solved(Matrix a, bool is_lower, Matrix b) {
    for (size_t column = 0; column < b.columns; column++) {
        for (size_t step = 0; step < a.rows; step++) {
            const size_t pivot = is_lower ? step : a.rows - 1 - step;
            const double known = b(pivot, column) /= a(pivot, pivot);
            for (size_t row = is_lower ? pivot + 1 : 0; row < (is_lower ? a.rows : pivot); row++) b(row, column) -= known * a(row, pivot);
        }
    }
    return b;
}

// The elements that a call uses of one of the caller's buffers.
template <class T> struct Operand {
    T* start;
    size_t rows, columns;
    long row_step, column_step;
    cublasFillMode_t fill = CUBLAS_FILL_MODE_FULL;
    bool has_diagonal = true;

    // `at` counts column by column.
    T* address(size_t at) const { return start + long(at % rows) * row_step + long(at / rows) * column_step; }
    bool uses(size_t at) const {
        const size_t row = at % rows, column = at / rows;
        return row == column ? has_diagonal : fill != (row > column ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER);
    }
};

// One call. After a failure it reads and writes nothing more, and goes on with zeros.
struct Blas {
    cublasContext context;
    cublasStatus_t status = CUBLAS_STATUS_SUCCESS;

    explicit Blas(cublasHandle_t handle) {
        if (std::lock_guard(lock), handles.count(handle)) context = *handle;
        else status = REFUSE(CUBLAS_STATUS_NOT_INITIALIZED, "no-handle", "cublasCreate");
    }

    // With a negative step, a vector starts at its far end.
    template <class T> Operand<T> vector(T* start, int count, long step) {
        return {start - (step < 0 && count > 0 ? (count - 1) * step : 0), size_t(count < 0 ? 0 : count), 1, step, 0};
    }

    // `op` turns the stored matrix into one of this size.
    template <class T> Operand<T> matrix(T* start, int rows, int columns, const char* name, int leading, cublasOperation_t op = CUBLAS_OP_N) {
        const int stored = op ? columns : rows;
        if (!status && (rows < 0 || columns < 0)) status = REFUSE(CUBLAS_STATUS_INVALID_VALUE, "negative-size", "", rows < 0 ? rows : columns);
        if (!status && (leading < stored || leading < 1)) status = REFUSE(CUBLAS_STATUS_INVALID_VALUE, "leading-dimension", name, leading, stored);
        return {start, size_t(rows < 0 ? 0 : rows), size_t(columns < 0 ? 0 : columns), op ? leading : 1, op ? 1 : leading};
    }

    template <class Work> void launch(size_t count, Work work) {
        if (!status && on_device(context.stream, count, work)) status = CUBLAS_STATUS_EXECUTION_FAILED;
    }

    // What is multiplied by 0 is not read.
    template <class T> Matrix fetch(const Operand<T>& from, double factor = 1) {
        Matrix it = {from.rows, from.columns};
        launch(factor == 0 ? 0 : it.values.size(), [&](size_t at) { if (from.uses(at)) it.values[at] = factor * load(from.address(at)); });
        return it;
    }

    template <class T> void store(const Operand<T>& to, const Matrix& it) {
        launch(it.values.size(), [&](size_t at) { if (to.uses(at)) save(to.address(at), T(it.values[at])); });
    }

    template <class T> double scalar(const T* pointer) { return status ? 0 : context.mode ? fetch(vector(pointer, 1, 1))(0, 0) : load(pointer); }

    template <class T> void answer(T* result, double value) {
        if (context.mode) store(vector(result, 1, 1), {1, 1, {value}});
        else if (!status && cudaStreamSynchronize(context.stream)) status = CUBLAS_STATUS_EXECUTION_FAILED;
        else if (!status) save(result, T(value));
    }

    // Stores `alpha * a * b + beta * c` in `c`.
    template <class T> void update(const T* alpha, const Matrix& a, const Matrix& b, const T* beta, const Operand<T>& c) {
        store(c, scalar(alpha) * (a * b) + fetch(c, scalar(beta)));
    }

    template <class T> void multiply(GRADER_BLAS_SIZES, const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {
        const auto left = matrix(a, m, k, "lda", lda, opa), right = matrix(b, k, n, "ldb", ldb, opb);
        const auto result = matrix(c, m, n, "ldc", ldc);
        update(alpha, fetch(left), fetch(right), beta, result);
    }

    template <class T> Matrix symmetric(Operand<T> a, cublasFillMode_t fill) {
        a.fill = fill;
        Matrix half = fetch(a), whole = half + transposed(half);
        for (size_t at = 0; at < whole.rows; at++) whole(at, at) = half(at, at);
        return whole;
    }

    template <class T> Matrix triangle(Operand<T> a, GRADER_BLAS_TRIANGLE) {
        a.fill = fill, a.has_diagonal = diagonal == CUBLAS_DIAG_NON_UNIT;
        Matrix it = transposed(fetch(a), op);
        for (size_t at = 0; at < it.rows && !a.has_diagonal; at++) it(at, at) = 1;
        return it;
    }

    template <class T> std::vector<T> pointers(const T* list, int count) {
        std::vector<T> all(count < 0 ? 0 : count);
        return launch(all.size(), [&](size_t at) { all[at] = load(list + at); }), all;
    }
};

// It counts from 1, and is 0 for an empty vector.
double place_of_extreme(const Matrix& x, double sign) {
    size_t best = 0;
    for (size_t at = 0; at < x.rows; at++) best = sign * fabs(x.values[at]) > sign * fabs(x.values[best]) ? at : best;
    return x.rows ? best + 1 : 0;
}

double sum_of_sizes(const Matrix& x) {
    double sum = 0;
    for (double value : x.values) sum += fabs(value);
    return sum;
}

// A row and a column have their values in the same order.
Matrix as_row(Matrix x) { return std::swap(x.rows, x.columns), x; }
double dot(const Matrix& x, const Matrix& y) { return (as_row(x) * y)(0, 0); }

bool is_lower(cublasFillMode_t fill, cublasOperation_t op) { return (fill == CUBLAS_FILL_MODE_LOWER) == (op == CUBLAS_OP_N); }

cublasStatus_t copy_rows(size_t width, size_t count, const void* from, size_t from_pitch, void* to, size_t to_pitch, cudaMemcpyKind kind) {
    const bool is_packed = from_pitch == width && to_pitch == width;
    const cudaError_t error = is_packed ? cudaMemcpy(to, from, width * count, kind) : cudaMemcpy2D(to, to_pitch, from, from_pitch, width, count, kind);
    return error ? CUBLAS_STATUS_MAPPING_ERROR : CUBLAS_STATUS_SUCCESS;
}

template <class Work> cublasStatus_t with(cublasHandle_t handle, Work work) {
    Blas call(handle);
    return cublasStatus_t(call.status ?: (work(call), call.status));
}

}  // namespace

#define T float
#define NAME(name) cublasS##name
#define INDEX(name) cublasIs##name
#include "cublas_routines.h"
#define T double
#define NAME(name) cublasD##name
#define INDEX(name) cublasId##name
#include "cublas_routines.h"

cublasStatus_t cublasCreate(cublasHandle_t* handle) {
    save(handle, new cublasContext);
    return std::lock_guard(lock), handles.insert(*handle), CUBLAS_STATUS_SUCCESS;
}
cublasStatus_t cublasDestroy(cublasHandle_t handle) {
    return with(handle, [=](Blas&) { cudaDeviceSynchronize(), std::lock_guard(lock), handles.erase(handle), delete handle; });
}
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream) { return with(handle, [=](Blas&) { handle->stream = stream; }); }
cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t* stream) { return with(handle, [=](Blas&) { *stream = handle->stream; }); }
cublasStatus_t cublasSetPointerMode(cublasHandle_t handle, cublasPointerMode_t mode) { return with(handle, [=](Blas&) { handle->mode = mode; }); }
cublasStatus_t cublasGetPointerMode(cublasHandle_t handle, cublasPointerMode_t* mode) { return with(handle, [=](Blas&) { *mode = handle->mode; }); }
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t) { return with(handle, [](Blas&) {}); }

#define COPIES(verb, kind)                                                                                                  \
    cublasStatus_t cublas##verb##Vector(int n, int size, const void* from, int from_step, void* to, int to_step) {          \
        return copy_rows(size, n, from, size_t(from_step) * size, to, size_t(to_step) * size, kind);                        \
    }                                                                                                                       \
    cublasStatus_t cublas##verb##Matrix(int rows, int columns, int size, const void* from, int from_rows, void* to, int to_rows) { \
        return copy_rows(size_t(rows) * size, columns, from, size_t(from_rows) * size, to, size_t(to_rows) * size, kind);   \
    }
COPIES(Set, cudaMemcpyHostToDevice)
COPIES(Get, cudaMemcpyDeviceToHost)

#define STATUS_NAME(name, code) status == code ? "CUBLAS_STATUS_" #name :
const char* cublasGetStatusName(cublasStatus_t status) { return GRADER_BLAS_STATUSES(STATUS_NAME) "<unknown>"; }
const char* cublasGetStatusString(cublasStatus_t status) { return cublasGetStatusName(status); }
