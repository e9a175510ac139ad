// CUB's algorithms for a whole device.
#pragma once
#pragma GCC system_header

#include <iterator>

#include "warps.h"

// Each algorithm is called twice, first to ask how much temporary storage it needs.
#define GRADER_STORAGE void *storage, size_t &bytes
#define GRADER_STREAM cudaStream_t stream = 0, bool = false
#define GRADER_RUN(...) { return emulation::run(storage, bytes, stream, [&] { __VA_ARGS__; }); }

namespace cub {

template <class T> struct DoubleBuffer {
    T* d_buffers[2] = {};
    int selector = 0;
    DoubleBuffer() = default;
    DoubleBuffer(T* current, T* alternate) : d_buffers{current, alternate} {}
    T* Current() { return d_buffers[selector]; }
    T* Alternate() { return d_buffers[selector ^ 1]; }
};

struct CachingDeviceAllocator {
    template <class... Settings> CachingDeviceAllocator(Settings...) {}
    cudaError_t DeviceAllocate(void** pointer, size_t bytes, cudaStream_t = 0) { return cudaMalloc(pointer, bytes); }
    cudaError_t DeviceFree(void* pointer) { return cudaFree(pointer); }
};

inline cudaError_t Debug(cudaError_t error, const char*, int) { return error; }
#define CubDebug(call) cub::Debug(call, __FILE__, __LINE__)
#define CubDebugExit(call) if (CubDebug(call)) { exit(1); }

namespace emulation {

using __grader::each;
template <class Iterator> using Item = typename std::iterator_traits<Iterator>::value_type;
// An iterator that can only be written has no type of its own.
template <class Output, class Input> using Result = std::conditional_t<std::is_void_v<Item<Output>>, Item<Input>, Item<Output>>;

// The storage is not needed here. It is written, so that the checkers see whether it is there.
template <class Work> cudaError_t run(void* storage, size_t& bytes, cudaStream_t stream, Work work) {
    constexpr size_t NEEDED = 767;
    if (!storage) return bytes = NEEDED, cudaSuccess;
    if (bytes < NEEDED) return cudaErrorInvalidValue;
    each(stream, 1, [=](size_t) { memset(storage, 0, NEEDED); });
    work();
    return cudaPeekAtLastError();
}

template <class Input> auto reader(Input in) { return [=](size_t index) { return Item<Input>(in[index]); }; }
template <class Output> auto writer(Output out) { return [=](const auto& value) mutable { *out = value; }; }

template <class Input, class Output, class Op> void find_extreme(cudaStream_t stream, Input in, Output out, size_t count, Op op, Item<Input> worst) {
    using Pair = KeyValuePair<int, Item<Input>>;
    auto get = [=](size_t index) { return Pair(index, in[index]); };
    __grader::fold(stream, count, get, Pair(count ? INT_MAX : 1, worst), op, [=](const Pair& best) mutable { *out = {best.key, best.value}; });
}

// Copies the items whose indices `is_chosen` accepts.
template <class Input, class Output, class Count, class Test> void select(cudaStream_t stream, Input in, Output out, Count chosen, size_t count, Test is_chosen) {
    __grader::Scratch<Item<Input>> copy(stream, count);
    __grader::Scratch<int> flags(stream, count);
    each(stream, count, [=, copy = copy.data, flags = flags.data](size_t index) mutable { copy[index] = in[index], flags[index] = bool(is_chosen(index)); });
    if (count == 0) each(stream, 1, [=](size_t) mutable { *chosen = 0; });
    __grader::scan<int>(stream, count, __grader::Load<int>{flags.data}, Sum(), [=, copy = copy.data](size_t index, int total, const int* before) mutable {
        if (total > (before ? *before : 0)) out[total - 1] = copy[index];
        if (index == count - 1) *chosen = total;
    });
}

}  // namespace emulation

#define GRADER_ITERATORS template <class In, class Out>
#define GRADER_LIMITS std::numeric_limits<emulation::Item<In>>

struct DeviceReduce {
    template <class In, class Out, class Op, class T> static cudaError_t Reduce(GRADER_STORAGE, In in, Out out, size_t count, Op op, T start, GRADER_STREAM) {
        using Total = std::decay_t<decltype(op(start, std::declval<emulation::Item<In>>()))>;
        GRADER_RUN(__grader::fold(stream, count, emulation::reader(in), Total(start), op, emulation::writer(out)))
    }
    GRADER_ITERATORS static cudaError_t Sum(GRADER_STORAGE, In in, Out out, size_t count, GRADER_STREAM) {
        return Reduce(storage, bytes, in, out, count, cub::Sum(), emulation::Result<Out, In>(), stream);
    }
    GRADER_ITERATORS static cudaError_t Min(GRADER_STORAGE, In in, Out out, size_t count, GRADER_STREAM) {
        return Reduce(storage, bytes, in, out, count, cub::Min(), GRADER_LIMITS::max(), stream);
    }
    GRADER_ITERATORS static cudaError_t Max(GRADER_STORAGE, In in, Out out, size_t count, GRADER_STREAM) {
        return Reduce(storage, bytes, in, out, count, cub::Max(), GRADER_LIMITS::lowest(), stream);
    }
    GRADER_ITERATORS static cudaError_t ArgMin(GRADER_STORAGE, In in, Out out, int count, GRADER_STREAM)
        GRADER_RUN(emulation::find_extreme(stream, in, out, count, cub::ArgMin(), GRADER_LIMITS::max()))
    GRADER_ITERATORS static cudaError_t ArgMax(GRADER_STORAGE, In in, Out out, int count, GRADER_STREAM)
        GRADER_RUN(emulation::find_extreme(stream, in, out, count, cub::ArgMax(), GRADER_LIMITS::lowest()))
};

struct DeviceSegmentedReduce {
    template <class In, class Out, class Starts, class Ends, class Op, class T>
    static cudaError_t Reduce(GRADER_STORAGE, In in, Out out, size_t segments, Starts starts, Ends ends, Op op, T start, GRADER_STREAM)
        GRADER_RUN(emulation::each(stream, segments, [=](size_t segment) mutable {
            std::decay_t<decltype(op(start, std::declval<emulation::Item<In>>()))> total = start;
            for (long index = starts[segment]; index < ends[segment]; index++) total = op(total, emulation::Item<In>(in[index]));
            out[segment] = total;
        }))
#define GRADER_SEGMENTED(name, start)                                                                                  \
    template <class In, class Out, class Starts, class Ends>                                                           \
    static cudaError_t name(GRADER_STORAGE, In in, Out out, size_t segments, Starts starts, Ends ends, GRADER_STREAM) { \
        return Reduce(storage, bytes, in, out, segments, starts, ends, cub::name(), start, stream);                    \
    }
    GRADER_SEGMENTED(Sum, (emulation::Result<Out, In>()))
    GRADER_SEGMENTED(Min, GRADER_LIMITS::max())
    GRADER_SEGMENTED(Max, GRADER_LIMITS::lowest())
};

struct DeviceScan {
    template <class In, class Out, class Op> static cudaError_t InclusiveScan(GRADER_STORAGE, In in, Out out, Op op, size_t count, GRADER_STREAM) {
        using T = std::decay_t<decltype(op(std::declval<emulation::Item<In>>(), std::declval<emulation::Item<In>>()))>;
        GRADER_RUN(__grader::scan<T>(stream, count, emulation::reader(in), op, [=](size_t index, const T& total, const T*) mutable { out[index] = total; }))
    }
    template <class In, class Out, class Op, class Start>
    static cudaError_t ExclusiveScan(GRADER_STORAGE, In in, Out out, Op op, Start start, size_t count, GRADER_STREAM) {
        using T = std::decay_t<decltype(op(start, std::declval<emulation::Item<In>>()))>;
        auto put = [=](size_t index, const T&, const T* before) mutable { out[index] = before ? T(op(start, *before)) : T(start); };
        GRADER_RUN(__grader::scan<T>(stream, count, emulation::reader(in), op, put))
    }
    template <class In, class Out, class = emulation::Item<Out>> static cudaError_t InclusiveSum(GRADER_STORAGE, In in, Out out, size_t count, GRADER_STREAM) {
        return InclusiveScan(storage, bytes, in, out, Sum(), count, stream);
    }
    template <class In, class Out, class = emulation::Item<Out>> static cudaError_t ExclusiveSum(GRADER_STORAGE, In in, Out out, size_t count, GRADER_STREAM) {
        return ExclusiveScan(storage, bytes, in, out, Sum(), emulation::Item<In>(), count, stream);
    }
    template <class In> static cudaError_t InclusiveSum(GRADER_STORAGE, In in, size_t count, GRADER_STREAM) { return InclusiveSum(storage, bytes, in, in, count, stream); }
    template <class In> static cudaError_t ExclusiveSum(GRADER_STORAGE, In in, size_t count, GRADER_STREAM) { return ExclusiveSum(storage, bytes, in, in, count, stream); }
};

struct DeviceSelect {
    template <class In, class Out, class Count, class Test> static cudaError_t If(GRADER_STORAGE, In in, Out out, Count chosen, size_t count, Test test, GRADER_STREAM)
        GRADER_RUN(emulation::select(stream, in, out, chosen, count, [=](size_t index) mutable { return test(emulation::Item<In>(in[index])); }))
    template <class In, class Flags, class Out, class Count> static cudaError_t Flagged(GRADER_STORAGE, In in, Flags flags, Out out, Count chosen, size_t count, GRADER_STREAM)
        GRADER_RUN(emulation::select(stream, in, out, chosen, count, emulation::reader(flags)))
    template <class In, class Out, class Count> static cudaError_t Unique(GRADER_STORAGE, In in, Out out, Count chosen, size_t count, GRADER_STREAM)
        GRADER_RUN(emulation::select(stream, in, out, chosen, count, [=](size_t index) { return index == 0 || !(in[index] == in[index - 1]); }))
};

struct DeviceHistogram {
    template <class In, class Counter, class Level>
    static cudaError_t HistogramEven(GRADER_STORAGE, In in, Counter* bins, int levels, Level lowest, Level highest, size_t count, GRADER_STREAM)
        GRADER_RUN(emulation::each(stream, levels - 1, [=](size_t bin) { bins[bin] = 0; }), emulation::each(stream, count, [=](size_t index) {
            using Common = std::common_type_t<Level, emulation::Item<In>>;
            const Common sample = in[index], range = Common(highest) - Common(lowest);
            if (!(sample >= Common(lowest) && sample < Common(highest))) return;
            if constexpr (std::is_integral_v<Common>) atomicAdd(bins + (sample - lowest) * (levels - 1ull) / range, 1);
            else atomicAdd(bins + min(int((sample - lowest) * (Common(levels - 1) / range)), levels - 2), 1);
        }))
};

struct DeviceRadixSort {
#define GRADER_BITS int low = 0, int high = 8 * sizeof(K), GRADER_STREAM
#define GRADER_SORTS(suffix, falls)                                                                                                    \
    template <class K> static cudaError_t SortKeys##suffix(GRADER_STORAGE, const K* keys, K* sorted, size_t count, GRADER_BITS)        \
        GRADER_RUN(sort(stream, count, {low, high, falls}, keys, sorted, keys, static_cast<K*>(nullptr)))                              \
    template <class K, class V> static cudaError_t SortPairs##suffix(GRADER_STORAGE, const K* keys, K* sorted, const V* values, V* moved, size_t count, GRADER_BITS) \
        GRADER_RUN(sort(stream, count, {low, high, falls}, keys, sorted, values, moved))                                               \
    template <class K> static cudaError_t SortKeys##suffix(GRADER_STORAGE, DoubleBuffer<K>& keys, size_t count, GRADER_BITS)           \
        GRADER_RUN(sort(stream, count, {low, high, falls}, keys.Current(), keys.Alternate(), keys.Current(), static_cast<K*>(nullptr)), keys.selector ^= 1) \
    template <class K, class V> static cudaError_t SortPairs##suffix(GRADER_STORAGE, DoubleBuffer<K>& keys, DoubleBuffer<V>& values, size_t count, GRADER_BITS) \
        GRADER_RUN(sort(stream, count, {low, high, falls}, keys.Current(), keys.Alternate(), values.Current(), values.Alternate()), keys.selector ^= 1, values.selector ^= 1)
    GRADER_SORTS(, false)
    GRADER_SORTS(Descending, true)

private:
    template <class K, class V> static void sort(cudaStream_t stream, size_t count, __grader::Radix radix, const K* keys, K* sorted, const V* values, V* moved) {
        __grader::Order order(stream, count);
        order.by_radix([=](size_t index) { return radix(keys[index]); });
        order.apply<K>(keys, sorted);
        if (moved) order.apply<V>(values, moved);
    }
};

}  // namespace cub
