// What a `host.cu` and a `reference.cpp` include: a case's inputs, the outputs, and a check of CUDA's errors.
//
//     grader::Image copy(const grader::Case& input) { return input.image(); }
//
//     int main(int argc, char** argv) { return grader::run(argc, argv, copy); }
#pragma once

#include <stddef.h>

namespace grader::detail {

struct Shape {
    int element;
    size_t width, height, channels;
};

}  // namespace grader::detail

// The grader links these in.
#pragma GCC visibility push(default)
extern "C" {
void graderOpenJob(const char* path);
[[noreturn]] void graderDeviceUnavailable(const char* error);
bool graderNextCase();
[[noreturn]] void graderFail(const char* driver_error, const char* message, const char* file, int line);
const void* graderInput(int index, int element, grader::detail::Shape* shape, const char* file, int line);
double graderParameter(const char* name, const char* file, int line);
void graderOutput(const char* name, grader::detail::Shape shape, const void* values, size_t bytes);
void graderReturned();
}
#pragma GCC visibility pop

#ifndef GRADER_HARNESS_ONLY

#include <string.h>

#include <type_traits>
#include <vector>

// The line of the caller, for the report of an error.
#define GRADER_CALLER const char *file = __builtin_FILE(), int line = __builtin_LINE()

namespace grader {

// 8-bit pixels, row by row, with interleaved channels and no padding.
struct Image {
    int width, height;
    int channels;  // 3 for RGB, 4 for RGBA, 1 for grey
    std::vector<unsigned char> bytes;
};

// Numbers, row by row.
template <class T> struct Matrix {
    int width, height;
    std::vector<T> values;
};

namespace detail {

// The position of the type among u8, i32, u32, i64, u64, f32 and f64.
template <class T> constexpr int element() {
    static_assert(std::is_arithmetic<T>::value && sizeof(T) != 2 && sizeof(T) <= 8, "use numbers of 1, 4 or 8 bytes");
    if (std::is_floating_point<T>::value) return sizeof(T) == 4 ? 5 : 6;
    return sizeof(T) == 1 ? 0 : (sizeof(T) == 4 ? 1 : 3) + std::is_unsigned<T>::value;
}

template <class T> std::vector<T> input(int index, Shape& shape, const char* file, int line) {
    const T* values = static_cast<const T*>(graderInput(index, element<T>(), &shape, file, line));
    return std::vector<T>(values, values + shape.width * shape.height * shape.channels);
}

template <class T> void output(const char* name, const std::vector<T>& values, size_t width, size_t height, size_t channels) {
    graderOutput(name, {element<T>(), width, height, channels}, values.data(), values.size() * sizeof(T));
}

inline void output(const char* name, const Image& image) {
    output(name, image.bytes, image.width, image.height, image.channels);
}

template <class T> void output(const char* name, const Matrix<T>& matrix) {
    output(name, matrix.values, matrix.width, matrix.height, 1);
}

template <class T> void output(const char* name, const std::vector<T>& values) { output(name, values, values.size(), 1, 1); }

}  // namespace detail

// What the grader hands to a host for one run. Inputs are counted from 0.
struct Case {
    Image image(int index = 0, GRADER_CALLER) const {
        detail::Shape shape;
        std::vector<unsigned char> bytes = detail::input<unsigned char>(index, shape, file, line);
        return {int(shape.width), int(shape.height), int(shape.channels), std::move(bytes)};
    }

    template <class T> Matrix<T> matrix(int index, GRADER_CALLER) const {
        detail::Shape shape;
        std::vector<T> values = detail::input<T>(index, shape, file, line);
        return {int(shape.width * shape.channels), int(shape.height), std::move(values)};
    }

    template <class T> std::vector<T> array(int index, GRADER_CALLER) const {
        detail::Shape shape;
        return detail::input<T>(index, shape, file, line);
    }

    // A parameter of exercise.toml.
    double number(const char* name, GRADER_CALLER) const { return graderParameter(name, file, line); }
    int integer(const char* name, GRADER_CALLER) const { return int(number(name, file, line)); }
};

// A host that has several outputs adds each to one of these, and returns that.
struct Outputs {
    template <class O> void add(const char* name, const O& output) { detail::output(name, output); }
};

namespace detail {

inline void output(const char*, const Outputs&) {}

#ifdef __CUDACC__
// Exercises know errors by the driver's names.
inline const char* driver_name(cudaError_t error) {
    switch (int(error)) {
        case 1:
        case 9: return "CUDA_ERROR_INVALID_VALUE";
        case 2: return "CUDA_ERROR_OUT_OF_MEMORY";
        case 400: return "CUDA_ERROR_INVALID_HANDLE";
        case 600: return "CUDA_ERROR_NOT_READY";
        case 700: return "CUDA_ERROR_ILLEGAL_ADDRESS";
        case 710: return "CUDA_ERROR_ASSERT";
        case 715: return "CUDA_ERROR_ILLEGAL_INSTRUCTION";
        case 716: return "CUDA_ERROR_MISALIGNED_ADDRESS";
        case 719: return "CUDA_ERROR_LAUNCH_FAILED";
        default: return cudaGetErrorName(error);
    }
}

inline void check(cudaError_t error, const char* file, int line) {
    if (error != cudaSuccess) graderFail(driver_name(error), cudaGetErrorString(error), file, line);
}

static inline void open_device() {
    if (const cudaError_t error = cudaFree(nullptr)) graderDeviceUnavailable(cudaGetErrorName(error));
}

// An error that the host did not ask for must not spoil the next case.
static inline void check_device() {
    check(cudaGetLastError(), "", 0);
    check(cudaDeviceSynchronize(), "", 0);
}
#else
static inline void open_device() {}
static inline void check_device() {}
#endif

}  // namespace detail

// Calls `work` on each case that the grader asks for. It returns an Image, a Matrix, a std::vector or Outputs.
template <class Work> int run(int argc, char** argv, Work work) {
    graderOpenJob(argc > 1 ? argv[1] : nullptr);
    detail::open_device();
    while (graderNextCase()) {
        const auto result = work(Case());
        detail::check_device();
        detail::output(nullptr, result);
        graderReturned();
    }
    return 0;
}

}  // namespace grader

// Ends the run with this line's number, unless the call returns cudaSuccess.
#ifndef CUDA_CHECK
#define CUDA_CHECK(...) grader::detail::check((__VA_ARGS__), __FILE__, __LINE__)
#endif

#endif
