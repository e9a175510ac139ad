// CUB's operators, and its collectives of a warp.
#pragma once
#pragma GCC system_header

#include <limits>

#include "../parallel.h"

namespace cub {

struct NullType {};
struct Sum { template <class A, class B> auto operator()(A a, B b) const { return a + b; } };
struct Min { template <class A, class B> auto operator()(A a, B b) const { return b < a ? b : a; } };
struct Max { template <class A, class B> auto operator()(A a, B b) const { return a < b ? b : a; } };
struct Equality { template <class A, class B> bool operator()(A a, B b) const { return a == b; } };

template <class K, class V> struct KeyValuePair {
    using Key = K;
    using Value = V;
    K key;
    V value;
    KeyValuePair() = default;
    KeyValuePair(const K& key, const V& value) : key(key), value(value) {}
};
struct ArgMin { template <class P> P operator()(P a, P b) const { return b.value < a.value || (a.value == b.value && b.key < a.key) ? b : a; } };
struct ArgMax { template <class P> P operator()(P a, P b) const { return a.value < b.value || (a.value == b.value && b.key < a.key) ? b : a; } };

namespace emulation {

inline int thread_rank() { return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x; }

// Shared memory may hold no object that has a constructor.
template <class T, int COUNT> struct Room {
    alignas(T) char bytes[COUNT * sizeof(T)];
    T& operator[](int index) { return reinterpret_cast<T*>(bytes)[index]; }
};

template <class Storage> Storage& private_storage() {
    __shared__ Storage storage;
    return storage;
}

// A run of neighbouring lanes, which this thread is among.
struct Lanes {
    int first, count, own;

    explicit Lanes(int width, int threads = 1024) {
        const int rank = thread_rank();
        own = rank % 32 % width, first = rank % 32 - own;
        count = threads - (rank - own) < width ? threads - (rank - own) : width;
    }

    // A lane that is not among them stands for the thread's own.
    template <class T> T value_in(int lane, T value) const {
        const unsigned mask = ~0u >> (32 - count) << first;
        unsigned words[__grader::parts(sizeof(T), 4)] = {};
        __builtin_memcpy(words, &value, sizeof value);
        for (unsigned& word : words) word = __shfl_sync(mask, word, first + (lane >= 0 && lane < count ? lane : own));
        __builtin_memcpy(&value, words, sizeof value);
        return value;
    }

    // Only the first lane gets the total.
    template <class T, class Op> T reduce(T value, Op op, int valid) const {
        for (int step = 1; step < count; step *= 2) {
            const bool takes = own + step < valid && own + step < count;
            const T other = value_in(takes ? own + step : own, value);
            if (takes) value = op(value, other);
        }
        return value;
    }

    template <class T, class Op> T scan(T value, Op op) const {
        for (int step = 1; step < count; step *= 2) {
            const T other = value_in(own - step, value);
            if (own >= step) value = op(other, value);
        }
        return value;
    }
};

}  // namespace emulation

template <class T, int WIDTH = 32, int = 0> struct WarpReduce {
    struct TempStorage { char unused; };
    explicit WarpReduce(TempStorage&) {}

    template <class Op> T Reduce(T value, Op op, int valid = WIDTH) { return emulation::Lanes(WIDTH).reduce(value, op, valid); }
    T Sum(T value, int valid = WIDTH) { return Reduce(value, cub::Sum(), valid); }
    T Min(T value, int valid = WIDTH) { return Reduce(value, cub::Min(), valid); }
    T Max(T value, int valid = WIDTH) { return Reduce(value, cub::Max(), valid); }
};

template <class T, int WIDTH = 32, int = 0> struct WarpScan {
    struct TempStorage { char unused; };
    explicit WarpScan(TempStorage&) {}

    T Broadcast(T value, unsigned lane) { return emulation::Lanes(WIDTH).value_in(lane, value); }
    template <class Op> void InclusiveScan(T value, T& result, Op op) { result = emulation::Lanes(WIDTH).scan(value, op); }
    template <class Op> void InclusiveScan(T value, T& result, Op op, T& total) {
        InclusiveScan(value, result, op);
        total = Broadcast(result, WIDTH - 1);
    }
    template <class Op> void ExclusiveScan(T value, T& result, T start, Op op, T& total) {
        const emulation::Lanes lanes(WIDTH);
        InclusiveScan(value, value, op, total);
        const T before = lanes.value_in(lanes.own - 1, value);
        result = lanes.own ? T(op(start, before)) : start;
    }
    template <class Op> void ExclusiveScan(T value, T& result, T start, Op op) {
        T total = value;
        ExclusiveScan(value, result, start, op, total);
    }
    template <class... Total> void InclusiveSum(T value, T& result, Total&... total) { InclusiveScan(value, result, Sum(), total...); }
    template <class... Total> void ExclusiveSum(T value, T& result, Total&... total) { ExclusiveScan(value, result, T(), Sum(), total...); }
};

}  // namespace cub
