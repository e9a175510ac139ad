// cuFFT. A call fetches its signals, transforms them as complex doubles on the host, and stores the result.
#include <cufft.h>

#include <map>
#include <mutex>

#include "library.h"

using namespace __grader;

// Transforms rows that follow one another, in place and without scaling.
extern "C" __attribute__((visibility("default"))) int graderTransform(double2* values, size_t length, size_t rows, bool is_inverse);

namespace {

// How signals lie in a buffer, counted in its elements. Missing dimensions are the slower ones, and have size 1.
struct Layout {
    size_t middle, fastest, step, distance;

    size_t offset(size_t at, const size_t (&sizes)[3]) const {
        const size_t x = at % sizes[2], y = at / sizes[2] % sizes[1], z = at / sizes[2] / sizes[1];
        return z / sizes[0] * distance + ((z % sizes[0] * middle + y) * fastest + x) * step;
    }
};

struct Plan {
    cufftType type;
    size_t sizes[3], batch;
    // Without these, the signals are packed.
    bool has_layouts;
    Layout in, out;
    cudaStream_t stream;
};

std::mutex lock;
std::map<cufftHandle, Plan>& plans = *new std::map<cufftHandle, Plan>;
cufftHandle last_handle;

template <class Work> cufftResult with(cufftHandle handle, Work work) {
    const std::lock_guard guard(lock);
    return plans.count(handle) ? work(plans[handle]) : REFUSE(CUFFT_INVALID_PLAN, "no-handle", "cufftPlan1d");
}

double2 widened(double value) { return {value, 0}; }
template <class Pair> auto widened(Pair value) -> decltype(value.x, double2()) { return {value.x, value.y}; }

template <class T> T narrowed(double2 value) {
    if constexpr (std::is_arithmetic_v<T>) return value.x;
    else return {decltype(T::x)(value.x), decltype(T::x)(value.y)};
}

// Transforms along the axis that has this length, and this many values from one step to the next.
void transform(std::vector<double2>& values, size_t length, size_t step, bool is_inverse) {
    std::vector<double2> rows(values.size());
    auto place_in_rows = [=](size_t at) { return (at / (length * step) * step + at % step) * length + at / step % length; };
    for (size_t at = 0; at < values.size(); at++) rows[place_in_rows(at)] = values[at];
    graderTransform(rows.data(), length, rows.size() / length, is_inverse);
    for (size_t at = 0; at < values.size(); at++) values[at] = rows[place_in_rows(at)];
}

template <class In, class Out> cufftResult execute(const Plan& plan, const void* input, void* output, bool is_inverse) {
    const In* in = static_cast<const In*>(input);
    Out* out = static_cast<Out*>(output);
    constexpr bool is_from_real = std::is_arithmetic_v<In>, is_to_real = std::is_arithmetic_v<Out>;
    // The spectrum of a real signal is stored without its mirrored half. In place, the signal's rows are as long as those.
    const size_t length = plan.sizes[2], half = length / 2 + 1, rows = plan.batch * plan.sizes[0] * plan.sizes[1];
    const size_t in_sizes[] = {plan.sizes[0], plan.sizes[1], is_to_real ? half : length};
    const size_t out_sizes[] = {plan.sizes[0], plan.sizes[1], is_from_real ? half : length};
    auto packed = [&](size_t row, bool is_real) {
        const size_t fastest = is_real && input == output ? 2 * half : row;
        return Layout{plan.sizes[1], fastest, 1, plan.sizes[0] * plan.sizes[1] * fastest};
    };
    const Layout from = plan.has_layouts ? plan.in : packed(in_sizes[2], is_from_real), to = plan.has_layouts ? plan.out : packed(out_sizes[2], is_to_real);

    std::vector<double2> values(rows * length);
    auto fetch = [&](size_t at) { values[at / in_sizes[2] * length + at % in_sizes[2]] = widened(load(in + from.offset(at, in_sizes))); };
    if (on_device(plan.stream, rows * in_sizes[2], fetch)) return CUFFT_EXEC_FAILED;
    transform(values, plan.sizes[0], plan.sizes[1] * length, is_inverse);
    transform(values, plan.sizes[1], length, is_inverse);
    for (size_t row = 0; is_to_real && row < rows; row++)
        for (size_t x = half; x < length; x++) values[row * length + x] = cuConj(values[row * length + length - x]);
    transform(values, length, 1, is_inverse);
    auto store = [&](size_t at) { save(out + to.offset(at, out_sizes), narrowed<Out>(values[at / out_sizes[2] * length + at % out_sizes[2]])); };
    return on_device(plan.stream, rows * out_sizes[2], store) ? CUFFT_EXEC_FAILED : CUFFT_SUCCESS;
}

// As on a GPU, it is the plan that says what is in the buffers, whichever function is called.
cufftResult execute(cufftHandle handle, const void* in, void* out, int direction) {
    return with(handle, [=](Plan& plan) {
        switch (plan.type) {
            case CUFFT_C2C: return execute<float2, float2>(plan, in, out, direction == CUFFT_INVERSE);
            case CUFFT_R2C: return execute<float, float2>(plan, in, out, false);
            case CUFFT_C2R: return execute<float2, float>(plan, in, out, true);
            case CUFFT_Z2Z: return execute<double2, double2>(plan, in, out, direction == CUFFT_INVERSE);
            case CUFFT_D2Z: return execute<double, double2>(plan, in, out, false);
            case CUFFT_Z2D: return execute<double2, double>(plan, in, out, true);
        }
        return REFUSE(CUFFT_INVALID_PLAN, "no-handle", "cufftPlan1d");
    });
}

}  // namespace

cufftResult cufftCreate(cufftHandle* handle) {
    const std::lock_guard guard(lock);
    return plans[++last_handle] = {}, save(handle, last_handle), CUFFT_SUCCESS;
}

cufftResult cufftMakePlanMany(cufftHandle handle, int rank, int* n, int* in_sizes, int in_step, int in_distance, int* out_sizes, int out_step,
                              int out_distance, cufftType type, int batch, size_t* work) {
    return with(handle, [&](Plan& plan) {
        if (rank < 1 || rank > 3 || batch < 1) return REFUSE(CUFFT_INVALID_SIZE, "plan-size");
        for (int axis = 0; axis < rank; axis++)
            if (n[axis] < 1) return REFUSE(CUFFT_INVALID_SIZE, "plan-size");
        auto size = [=](const int* sizes, int from_end) { return size_t(sizes && from_end <= rank ? sizes[rank - from_end] : 1); };
        plan = {type, {size(n, 3), size(n, 2), size(n, 1)}, size_t(batch), in_sizes && out_sizes,
                {size(in_sizes, 2), size(in_sizes, 1), size_t(in_step), size_t(in_distance)},
                {size(out_sizes, 2), size(out_sizes, 1), size_t(out_step), size_t(out_distance)}, plan.stream};
        if (work) *work = 0;
        return CUFFT_SUCCESS;
    });
}

cufftResult cufftMakePlan1d(cufftHandle handle, int n, cufftType type, int batch, size_t* work) {
    return cufftMakePlanMany(handle, 1, &n, nullptr, 0, 0, nullptr, 0, 0, type, batch, work);
}
cufftResult cufftMakePlan2d(cufftHandle handle, int slowest, int fastest, cufftType type, size_t* work) { return cufftMakePlan3d(handle, 1, slowest, fastest, type, work); }
cufftResult cufftMakePlan3d(cufftHandle handle, int slowest, int middle, int fastest, cufftType type, size_t* work) {
    int n[] = {slowest, middle, fastest};
    return cufftMakePlanMany(handle, 3, n, nullptr, 0, 0, nullptr, 0, 0, type, 1, work);
}

#define PLAN(name, ...) { return cufftResult(cufftCreate(handle) ?: cufftMakePlan##name(*handle, __VA_ARGS__, nullptr)); }
cufftResult cufftPlan1d(cufftHandle* handle, int n, cufftType type, int batch) PLAN(1d, n, type, batch)
cufftResult cufftPlan2d(cufftHandle* handle, int slowest, int fastest, cufftType type) PLAN(2d, slowest, fastest, type)
cufftResult cufftPlan3d(cufftHandle* handle, int slowest, int middle, int fastest, cufftType type) PLAN(3d, slowest, middle, fastest, type)
cufftResult cufftPlanMany(cufftHandle* handle, int rank, int* n, int* in_sizes, int in_step, int in_distance, int* out_sizes, int out_step, int out_distance, cufftType type, int batch)
    PLAN(Many, rank, n, in_sizes, in_step, in_distance, out_sizes, out_step, out_distance, type, batch)

cufftResult cufftSetStream(cufftHandle handle, cudaStream_t stream) { return with(handle, [=](Plan& plan) { return plan.stream = stream, CUFFT_SUCCESS; }); }
cufftResult cufftDestroy(cufftHandle handle) { return with(handle, [=](Plan&) { return cudaDeviceSynchronize(), plans.erase(handle), CUFFT_SUCCESS; }); }

cufftResult cufftExecC2C(cufftHandle handle, cufftComplex* in, cufftComplex* out, int direction) { return execute(handle, in, out, direction); }
cufftResult cufftExecR2C(cufftHandle handle, cufftReal* in, cufftComplex* out) { return execute(handle, in, out, CUFFT_FORWARD); }
cufftResult cufftExecC2R(cufftHandle handle, cufftComplex* in, cufftReal* out) { return execute(handle, in, out, CUFFT_INVERSE); }
cufftResult cufftExecZ2Z(cufftHandle handle, cufftDoubleComplex* in, cufftDoubleComplex* out, int direction) { return execute(handle, in, out, direction); }
cufftResult cufftExecD2Z(cufftHandle handle, cufftDoubleReal* in, cufftDoubleComplex* out) { return execute(handle, in, out, CUFFT_FORWARD); }
cufftResult cufftExecZ2D(cufftHandle handle, cufftDoubleComplex* in, cufftDoubleReal* out) { return execute(handle, in, out, CUFFT_INVERSE); }
