// The parallel algorithms under Thrust and CUB. They are plain kernels, so the checkers see every access.
#pragma once
#pragma GCC system_header

#include <new>
#include <type_traits>

namespace __grader {

// Gives `order` the indices of `keys` in their stable, rising order. Both are on the device. It is in libraries/sort.cpp.
void sort_indices(const unsigned long long* keys, unsigned* order, size_t count, cudaStream_t);

constexpr size_t THREADS = 256;
// One thread combines this many neighbours.
constexpr size_t CHUNK = 128;

constexpr size_t parts(size_t count, size_t size) { return (count + size - 1) / size; }
constexpr size_t smaller(size_t one, size_t other) { return one < other ? one : other; }

template <class Work> __global__ void library_kernel(size_t count, Work work) {
    const size_t index = blockIdx.x * THREADS + threadIdx.x;
    if (index < count) work(index);
}

// Calls `work` with each index, in a thread of its own.
template <class Work> void each(cudaStream_t stream, size_t count, Work work) {
    if (is_on_device()) {
        for (size_t index = 0; index < count; index++) work(index);
    } else if (count > 0) {
        library_kernel<<<parts(count, THREADS), smaller(count, THREADS), 0, stream>>>(count, work);
    }
}

// The value must be an object of its own. g++ does not report the store of a call's result straight into its place.
template <class T> void construct(T* place, const T& value) { new (place) T(value); }

// Device memory with no objects in it yet.
template <class T> struct Scratch {
    T* data = nullptr;
    cudaStream_t stream;

    Scratch(cudaStream_t stream, size_t count) : stream(stream) {
        if (is_on_device()) data = static_cast<T*>(malloc(count * sizeof(T)));
        else cudaMallocAsync(&data, count * sizeof(T), stream);
    }
    Scratch(const Scratch&) = delete;
    ~Scratch() { cudaFreeAsync(data, stream); }
};

template <class T> struct Load {
    const T* data;
    T operator()(size_t index) const { return data[index]; }
};

template <class T> struct StoreInclusive {
    T* data;
    void operator()(size_t index, const T& inclusive, const T*) const { data[index] = inclusive; }
};

template <class T, class Get, class Op> T fold_range(Get& get, Op& op, size_t start, size_t end) {
    T total = get(start);
    for (size_t index = start + 1; index < end; index++) total = op(total, T(get(index)));
    return total;
}

template <class T, class Get, class Op> void fold_chunks(cudaStream_t stream, size_t count, Get get, Op op, T* totals) {
    each(stream, parts(count, CHUNK), [=](size_t chunk) mutable {
        construct<T>(totals + chunk, fold_range<T>(get, op, chunk * CHUNK, smaller(count, (chunk + 1) * CHUNK)));
    });
}

// Combines `first` and the values at all indices, and hands the total to `put`, on the device.
template <class T, class Get, class Op, class Put> void fold(cudaStream_t stream, size_t count, Get get, T first, Op op, Put put) {
    if (count <= CHUNK || is_on_device()) {
        return each(stream, 1, [=](size_t) mutable { put(count ? T(op(first, fold_range<T>(get, op, 0, count))) : first); });
    }
    Scratch<T> totals(stream, parts(count, CHUNK));
    fold_chunks(stream, count, get, op, totals.data);
    fold(stream, parts(count, CHUNK), Load<T>{totals.data}, first, op, put);
}

// Hands `put` each index, the total up to it, and the total before it, which is null for the first.
template <class T, class Get, class Op, class Put> void scan(cudaStream_t stream, size_t count, Get get, Op op, Put put) {
    auto scan_chunks = [&](size_t size, const T* totals) {
        each(stream, parts(count, size), [=](size_t chunk) mutable {
            size_t index = chunk * size;
            T total = chunk ? totals[chunk - 1] : T(get(0));
            if (chunk == 0) put(index++, total, static_cast<const T*>(nullptr));
            for (; index < smaller(count, (chunk + 1) * size); index++) {
                const T before = total;
                total = op(total, T(get(index)));
                put(index, total, &before);
            }
        });
    };
    if (count <= CHUNK || is_on_device()) return scan_chunks(count + 1, nullptr);
    Scratch<T> totals(stream, parts(count, CHUNK));
    fold_chunks(stream, count, get, op, totals.data);
    scan<T>(stream, parts(count, CHUNK), Load<T>{totals.data}, op, StoreInclusive<T>{totals.data});
    scan_chunks(CHUNK, totals.data);
}

// Takes some bits of a number, changed so that they compare as the number does. Its two zeros are equal.
struct Radix {
    int low, high;
    bool falls;

    template <class T> unsigned long long operator()(T key) const {
        const unsigned long long sign = 1ull << (8 * sizeof(T) - 1);
        unsigned long long bits = 0;
        __builtin_memcpy(&bits, &key, sizeof key);
        if constexpr (std::is_integral_v<T>) bits ^= std::is_signed_v<T> ? sign : 0;
        else bits = bits > sign ? ~bits : bits | sign;
        return high > low ? (falls ? ~bits : bits) << (64 - high) >> (64 - high + low) : 0;
    }
};

// The indices of some values, in the values' stable order.
struct Order {
    cudaStream_t stream;
    size_t count;
    Scratch<unsigned> indices;

    Order(cudaStream_t stream, size_t count) : stream(stream), count(count), indices(stream, count) {}

    template <class Get> void by_radix(Get radix) {
        Scratch<unsigned long long> keys(stream, count);
        each(stream, count, [radix, keys = keys.data](size_t index) mutable { keys[index] = radix(index); });
        sort_indices(keys.data, indices.data, count, stream);
    }

    // This is a merge sort. `less` takes two indices.
    template <class Less> void by_comparison(Less less) {
        Scratch<unsigned> spare(stream, count);
        each(stream, count, [to = indices.data](size_t index) { to[index] = index; });
        for (size_t width = 1; width < count; width *= 2) {
            each(stream, parts(count, 2 * width), [less, width, count = count, from = indices.data, to = spare.data](size_t pair) mutable {
                const size_t start = 2 * width * pair, middle = smaller(start + width, count), end = smaller(middle + width, count);
                for (size_t at = start, left = start, right = middle; at < end; at++) {
                    const bool takes_right = left == middle || (right < end && less(from[right], from[left]));
                    to[at] = from[takes_right ? right++ : left++];
                }
            });
            unsigned* merged = spare.data;
            spare.data = indices.data, indices.data = merged;
        }
    }

    // The two may be the same.
    template <class T, class From, class To> void apply(From from, To to) {
        Scratch<T> copy(stream, count);
        each(stream, count, [from, copy = copy.data](size_t index) mutable { construct<T>(copy + index, from[index]); });
        each(stream, count, [to, copy = copy.data, order = indices.data](size_t index) mutable { to[index] = copy[order[index]]; });
    }
};

}  // namespace __grader
