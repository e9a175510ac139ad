// Warp matrix functions. A lane's fragments of the two factors hold all that its part of the product needs, so lanes
// exchange nothing, and each element is an access like any other.
#pragma once
#pragma GCC system_header

#include "cuda_bf16.h"
#include "cuda_fp16.h"

extern "C" void __grader_aligned(const volatile void* address, size_t alignment, int written);

namespace nvcuda::wmma {

struct matrix_a;
struct matrix_b;
struct accumulator;
struct row_major;
struct col_major;
enum layout_t { mem_row_major, mem_col_major };
namespace precision { struct tf32; }

// A lane has every eighth row of the product, and two neighbours in each eight columns.
GRADER_INLINE int __lane() { return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32; }
GRADER_INLINE int __row(int lane, int index) { return lane / 4 + 8 * index; }
GRADER_INLINE int __column(int lane, int index) { return lane % 4 * 2 + index % 2 + index / 2 * 8; }

template <class Use, int M, int N, int K, class T, class Layout = void> struct fragment {
    using element_type = T;
    using storage_element_type = std::conditional_t<std::is_same_v<T, precision::tf32>, float, T>;
    static constexpr bool __is_a = std::is_same_v<Use, matrix_a>, __is_b = std::is_same_v<Use, matrix_b>;
    static constexpr int num_elements = __is_a ? M / 8 * K : __is_b ? N / 4 * K : M * N / 32;
    static constexpr int num_storage_elements = num_elements;
    storage_element_type x[num_elements];

    // Where an element of this lane's is in the matrix.
    GRADER_INLINE static size_t __place(int lane, int element, size_t stride, bool is_by_rows) {
        const size_t row = __is_a ? __row(lane, element / K) : __is_b ? element % K : __row(lane, element / 2 % (M / 8));
        const size_t column = __is_a ? element % K : __column(lane, __is_b ? element / K : element % 2 + element / (M / 4) * 2);
        return is_by_rows ? row * stride + column : column * stride + row;
    }
};

template <class Fragment, class T> GRADER_INLINE void fill_fragment(Fragment& it, const T& value) {
    for (auto& element : it.x) element = value;
}

template <class Fragment> GRADER_INLINE void load_matrix_sync(Fragment& it, const typename Fragment::storage_element_type* from, unsigned stride, layout_t layout) {
    __grader_join_whole_warp(stride * sizeof *from);
    __grader_aligned(from, 16, false);
    for (int lane = __lane(), element = 0; element < it.num_elements; element++)
        it.x[element] = from[it.__place(lane, element, stride, layout == mem_row_major)];
    __syncwarp();
}

template <class Use, int M, int N, int K, class T, class Layout, class Stored, class = std::enable_if_t<!std::is_void_v<Layout>>>
GRADER_INLINE void load_matrix_sync(fragment<Use, M, N, K, T, Layout>& it, const Stored* from, unsigned stride) {
    load_matrix_sync(it, from, stride, std::is_same_v<Layout, row_major> ? mem_row_major : mem_col_major);
}

template <int M, int N, int K, class T> GRADER_INLINE void store_matrix_sync(T* to, const fragment<accumulator, M, N, K, T>& it, unsigned stride, layout_t layout) {
    __grader_join_whole_warp(stride * sizeof *to);
    __grader_aligned(to, 16, true);
    for (int lane = __lane(), element = 0; element < it.num_elements; element++)
        to[it.__place(lane, element, stride, layout == mem_row_major)] = it.x[element];
    __syncwarp();
}

inline float __float_to_tf32(float value) { return __uint_as_float((__float_as_uint(value) + 0x1000) & ~0x1fffu); }

// The hardware ignores the last 13 bits of a float.
template <class Sum, class T> Sum __factor(const T& value) { return Sum(value); }
template <class Sum> Sum __factor(const float& value) { return __uint_as_float(__float_as_uint(value) & ~0x1fffu); }

template <int M, int N, int K, class D, class T, class LayoutA, class LayoutB, class C>
GRADER_INLINE void mma_sync(fragment<accumulator, M, N, K, D>& d, const fragment<matrix_a, M, N, K, T, LayoutA>& a,
                            const fragment<matrix_b, M, N, K, T, LayoutB>& b, const fragment<accumulator, M, N, K, C>& c, bool saturates = false) {
    using Sum = std::conditional_t<std::is_integral_v<D>, long long, std::conditional_t<std::is_same_v<D, double>, double, float>>;
    __grader_join_whole_warp(0);
    Sum rows[M / 8 * K], columns[N / 4 * K];
    for (int element = 0; element < a.num_elements; element++) rows[element] = __factor<Sum>(a.x[element]);
    for (int element = 0; element < b.num_elements; element++) columns[element] = __factor<Sum>(b.x[element]);
    for (int element = 0; element < d.num_elements; element++) {
        const int row = element / 2 % (M / 8), column = element % 2 + element / (M / 4) * 2;
        Sum sum = Sum(c.x[element]);
        for (int k = 0; k < K; k++) sum += rows[row * K + k] * columns[column * K + k];
        if constexpr (std::is_integral_v<D>) sum = !saturates ? sum : sum < INT_MIN ? INT_MIN : sum > INT_MAX ? INT_MAX : sum;
        d.x[element] = D(sum);
    }
}

}  // namespace nvcuda::wmma
