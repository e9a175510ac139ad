// Thrust's CUDA system, for the CPU device. NVIDIA's is written in PTX, so this gives the few algorithms from which
// Thrust's own generic code makes all the others. Thrust finds them by their first argument.
#pragma once
#pragma GCC system_header

// The wrapper that has included this counts as the outermost one no longer.
#undef GRADER_IS_OUTERMOST
#define GRADER_IS_OUTERMOST 0

#include <thrust/detail/config.h>
#include <thrust/detail/raw_pointer_cast.h>
#include <thrust/detail/raw_reference_cast.h>
#include <thrust/distance.h>
#include <thrust/execution_policy.h>
#include <thrust/functional.h>
#include <thrust/system/cuda/detail/cross_system.h>
#include <thrust/system/cuda/detail/util.h>
#include <thrust/type_traits/is_trivially_relocatable.h>

#include <iterator>
#include <vector>

#include "parallel.h"

namespace __grader {

template <class Iterator> using Value_of = typename thrust::iterator_traits<Iterator>::value_type;

// Room for an object that is copied from the device, byte by byte.
template <class T> union Landing {
    T value;
    Landing() {}
    ~Landing() {}
};

inline void copy_bytes(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream) {
    if (is_on_device()) return void(memcpy(to, from, size));
    thrust::cuda_cub::throw_on_error(cudaMemcpyAsync(to, from, size, kind, stream), "a copy failed");
    thrust::cuda_cub::throw_on_error(cudaStreamSynchronize(stream), "a copy failed");
}

template <class T> std::remove_cv_t<T> fetch(const T* from, cudaStream_t stream) {
    if (is_on_device()) return *from;
    Landing<std::remove_cv_t<T>> landing;
    copy_bytes(&landing, from, sizeof(T), cudaMemcpyDeviceToHost, stream);
    return landing.value;
}

template <class T> void deposit(T* to, const std::remove_cv_t<T>& value, cudaStream_t stream) {
    if (is_on_device()) *to = value;
    else copy_bytes(to, &value, sizeof(T), cudaMemcpyHostToDevice, stream);
}

// Has `work` call its argument with a result, on the device, and returns that.
template <class T, class Work> T result_of(cudaStream_t stream, Work work) {
    Landing<T> landing;
    auto put_at = [](T* place) { return [place](const T& value) { construct<T>(place, value); }; };
    if (is_on_device()) return work(put_at(&landing.value)), landing.value;
    Scratch<T> result(stream, 1);
    work(put_at(result.data));
    return fetch(result.data, stream);
}

template <class Iterator> auto reader(Iterator first) {
    return [first](size_t index) mutable { return Value_of<Iterator>(first[index]); };
}

template <class Policy> void finish(Policy& policy) {
    if (!is_on_device()) thrust::cuda_cub::throw_on_error(thrust::cuda_cub::synchronize_optional(policy), "a kernel failed");
}

template <class Keys, class Less> void find_order(Order& order, Keys keys, Less less) {
    using Key = Value_of<Keys>;
    constexpr bool rises = std::is_same_v<Less, thrust::less<Key>> || std::is_same_v<Less, thrust::less<void>>;
    constexpr bool falls = std::is_same_v<Less, thrust::greater<Key>> || std::is_same_v<Less, thrust::greater<void>>;
    if constexpr (std::is_arithmetic_v<Key> && sizeof(Key) <= 8 && (rises || falls)) {
        order.by_radix([keys](size_t index) mutable { return Radix{0, 8 * sizeof(Key), falls}(Key(keys[index])); });
    } else {
        Scratch<Key> copy(order.stream, order.count);
        each(order.stream, order.count, [keys, copy = copy.data](size_t index) mutable { construct<Key>(copy + index, keys[index]); });
        order.by_comparison([less, copy = copy.data](size_t one, size_t other) mutable { return less(copy[one], copy[other]); });
    }
}

}  // namespace __grader

THRUST_NAMESPACE_BEGIN
namespace cuda_cub {

template <class System, class Pointer> auto get_value(execution_policy<System>& policy, Pointer from) {
    return __grader::fetch(thrust::raw_pointer_cast(from), stream(policy));
}

template <class System, class To, class From> void assign_value(execution_policy<System>& policy, To to, From from) {
    __grader::deposit(thrust::raw_pointer_cast(to), get_value(policy, from), stream(policy));
}

template <class First, class Second, class To, class From> void assign_value(cross_system<First, Second>&, To to, From from) {
    if constexpr (std::is_base_of_v<execution_policy<First>, First>) {
        __grader::deposit(thrust::raw_pointer_cast(to), *thrust::raw_pointer_cast(from), 0);
    } else {
        *thrust::raw_pointer_cast(to) = __grader::fetch(thrust::raw_pointer_cast(from), 0);
    }
}

template <class System, class One, class Other> void iter_swap(execution_policy<System>& policy, One one, Other other) {
    const auto first = get_value(policy, one);
    assign_value(policy, one, other);
    __grader::deposit(thrust::raw_pointer_cast(other), first, stream(policy));
}

template <class System, class Input, class Size, class Function>
Input for_each_n(execution_policy<System>& policy, Input first, Size count, Function function) {
    __grader::each(stream(policy), count, [=](size_t index) mutable { function(thrust::raw_reference_cast(first[index])); });
    __grader::finish(policy);
    return first + count;
}

template <class System, class Input, class Function> Input for_each(execution_policy<System>& policy, Input first, Input last, Function function) {
    return cuda_cub::for_each_n(policy, first, last - first, function);
}

template <class System, class Input, class Size, class Output> Output copy_n(execution_policy<System>& policy, Input first, Size count, Output to) {
    if constexpr (is_indirectly_trivially_relocatable_to<Input, Output>::value) {
        const size_t size = count * sizeof(__grader::Value_of<Input>);
        if (size) __grader::copy_bytes(thrust::raw_pointer_cast(&*to), thrust::raw_pointer_cast(&*first), size, cudaMemcpyDeviceToDevice, stream(policy));
    } else {
        __grader::each(stream(policy), count, [=](size_t index) mutable { to[index] = thrust::raw_reference_cast(first[index]); });
        __grader::finish(policy);
    }
    return to + count;
}

// Between the host and the device. What does not lie in a row goes through a buffer on either side.
template <class From, class To, class Input, class Size, class Output> Output copy_n(cross_system<From, To>, Input first, Size count, Output to) {
    using T = __grader::Value_of<Input>;
    constexpr bool is_download = std::is_base_of_v<execution_policy<From>, From>;
    constexpr cudaMemcpyKind kind = is_download ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
    if (count == 0) return to;
    if constexpr (is_indirectly_trivially_relocatable_to<Input, Output>::value) {
        __grader::copy_bytes(thrust::raw_pointer_cast(&*to), thrust::raw_pointer_cast(&*first), count * sizeof(T), kind, 0);
        return to + count;
    } else {
        __grader::Scratch<T> on_device(0, count);
        std::vector<std::aligned_storage_t<sizeof(T), alignof(T)>> room(count);
        T* on_host = reinterpret_cast<T*>(room.data());
        if constexpr (is_download) {
            __grader::each(0, count, [first, there = on_device.data](size_t index) mutable { __grader::construct<T>(there + index, first[index]); });
            __grader::copy_bytes(on_host, on_device.data, count * sizeof(T), kind, 0);
            for (Size index = 0; index < count; index++, ++to) *to = on_host[index];
            return to;
        } else {
            for (Size index = 0; index < count; index++, ++first) __grader::construct<T>(on_host + index, *first);
            __grader::copy_bytes(on_device.data, on_host, count * sizeof(T), kind, 0);
            __grader::each(0, count, [to, there = on_device.data](size_t index) mutable { to[index] = there[index]; });
            cuda_cub::throw_on_error(cudaStreamSynchronize(0), "a copy failed");
            return to + count;
        }
    }
}

template <class System, class Input, class Output> Output copy(execution_policy<System>& policy, Input first, Input last, Output to) {
    return cuda_cub::copy_n(policy, first, last - first, to);
}

template <class From, class To, class Input, class Output> Output copy(cross_system<From, To> systems, Input first, Input last, Output to) {
    return cuda_cub::copy_n(systems, first, thrust::distance(first, last), to);
}

template <class System, class Input, class T, class Op> T reduce(execution_policy<System>& policy, Input first, Input last, T start, Op op) {
    const cudaStream_t in = stream(policy);
    return __grader::result_of<T>(in, [&](auto put) { __grader::fold(in, last - first, __grader::reader(first), start, op, put); });
}

template <class System, class Input, class Output, class Op>
Output inclusive_scan(execution_policy<System>& policy, Input first, Input last, Output to, Op op) {
    using T = __grader::Value_of<Input>;
    __grader::scan<T>(stream(policy), last - first, __grader::reader(first), op, [to](size_t index, const T& total, const T*) mutable { to[index] = total; });
    __grader::finish(policy);
    return to + (last - first);
}

template <class System, class Input, class Output, class T, class Op>
Output inclusive_scan(execution_policy<System>& policy, Input first, Input last, Output to, T start, Op op) {
    auto put = [=](size_t index, const T& total, const T*) mutable { to[index] = op(start, total); };
    __grader::scan<T>(stream(policy), last - first, __grader::reader(first), op, put);
    __grader::finish(policy);
    return to + (last - first);
}

template <class System, class Input, class Output, class T, class Op>
Output exclusive_scan(execution_policy<System>& policy, Input first, Input last, Output to, T start, Op op) {
    auto put = [=](size_t index, const T&, const T* before) mutable { to[index] = before ? T(op(start, *before)) : start; };
    __grader::scan<T>(stream(policy), last - first, __grader::reader(first), op, put);
    __grader::finish(policy);
    return to + (last - first);
}

template <class System, class Keys, class Less> void stable_sort(execution_policy<System>& policy, Keys first, Keys last, Less less) {
    __grader::Order order(stream(policy), last - first);
    __grader::find_order(order, first, less);
    order.apply<__grader::Value_of<Keys>>(first, first);
    __grader::finish(policy);
}

template <class System, class Keys, class Values, class Less>
void stable_sort_by_key(execution_policy<System>& policy, Keys first, Keys last, Values values, Less less) {
    __grader::Order order(stream(policy), last - first);
    __grader::find_order(order, first, less);
    order.apply<__grader::Value_of<Keys>>(first, first);
    order.apply<__grader::Value_of<Values>>(values, values);
    __grader::finish(policy);
}

// One thread runs Thrust's sequential version of each of these. The generic `unique` reads before its input.
#define GRADER_SEQUENTIAL(name)                                                                              \
    template <class System, class... Rest> auto name(execution_policy<System>& policy, Rest... rest) {       \
        const cudaStream_t in = stream(policy);                                                              \
        return __grader::result_of<decltype(name(thrust::seq, rest...))>(in, [&](auto put) {                 \
            __grader::each(in, 1, [=](size_t) { put(name(thrust::seq, rest...)); });                         \
        });                                                                                                  \
    }
GRADER_SEQUENTIAL(unique)
GRADER_SEQUENTIAL(unique_copy)
GRADER_SEQUENTIAL(unique_count)
GRADER_SEQUENTIAL(unique_by_key)
GRADER_SEQUENTIAL(unique_by_key_copy)
GRADER_SEQUENTIAL(merge)
GRADER_SEQUENTIAL(set_difference)
GRADER_SEQUENTIAL(set_intersection)
GRADER_SEQUENTIAL(set_symmetric_difference)
GRADER_SEQUENTIAL(set_union)

}  // namespace cuda_cub
THRUST_NAMESPACE_END
