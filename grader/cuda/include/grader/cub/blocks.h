// CUB's collectives of a block. As in NVIDIA's, storage that is used again needs a barrier first.
#pragma once
#pragma GCC system_header

#include "warps.h"

namespace cub {

enum BlockReduceAlgorithm { BLOCK_REDUCE_RAKING_COMMUTATIVE_ONLY, BLOCK_REDUCE_RAKING, BLOCK_REDUCE_WARP_REDUCTIONS };
enum BlockScanAlgorithm { BLOCK_SCAN_RAKING, BLOCK_SCAN_RAKING_MEMOIZE, BLOCK_SCAN_WARP_SCANS };
#define GRADER_TRANSFERS(verb) \
    BLOCK_##verb##_DIRECT, BLOCK_##verb##_STRIPED, BLOCK_##verb##_VECTORIZE, BLOCK_##verb##_TRANSPOSE, \
    BLOCK_##verb##_WARP_TRANSPOSE, BLOCK_##verb##_WARP_TRANSPOSE_TIMESLICED
enum BlockLoadAlgorithm { GRADER_TRANSFERS(LOAD) };
enum BlockStoreAlgorithm { GRADER_TRANSFERS(STORE) };

namespace emulation {

template <int ITEMS, class T, class Op> T fold_items(T (&items)[ITEMS], Op op) {
    T total = items[0];
    for (int item = 1; item < ITEMS; item++) total = op(total, items[item]);
    return total;
}

// The index in the block's tile of one of this thread's items.
template <int THREADS, int ITEMS> int place_of(int item, bool is_striped) {
    return is_striped ? item * THREADS + thread_rank() : thread_rank() * ITEMS + item;
}

}  // namespace emulation

template <class T, int X, BlockReduceAlgorithm = BLOCK_REDUCE_WARP_REDUCTIONS, int Y = 1, int Z = 1, int = 0> class BlockReduce {
    static constexpr int THREADS = X * Y * Z;

public:
    struct TempStorage : emulation::Room<T, __grader::parts(THREADS, 32)> {};
    BlockReduce(TempStorage& totals = emulation::private_storage<TempStorage>()) : totals(totals) {}

    // Only the first thread gets the total.
    template <class Op> T Reduce(T value, Op op, int valid = THREADS) {
        const int rank = emulation::thread_rank();
        value = emulation::Lanes(32, THREADS).reduce(value, op, valid - rank / 32 * 32);
        if (rank % 32 == 0) totals[rank / 32] = value;
        __syncthreads();
        for (int warp = 1; rank == 0 && 32 * warp < valid && 32 * warp < THREADS; warp++) value = op(value, totals[warp]);
        return value;
    }
    template <int ITEMS, class Op> T Reduce(T (&items)[ITEMS], Op op) { return Reduce(emulation::fold_items(items, op), op); }
    T Sum(T value, int valid = THREADS) { return Reduce(value, cub::Sum(), valid); }
    template <int ITEMS> T Sum(T (&items)[ITEMS]) { return Reduce(items, cub::Sum()); }

private:
    TempStorage& totals;
};

template <class T, int X, BlockScanAlgorithm = BLOCK_SCAN_RAKING, int Y = 1, int Z = 1, int = 0> class BlockScan {
    static constexpr int THREADS = X * Y * Z, WARPS = __grader::parts(THREADS, 32);

public:
    struct TempStorage : emulation::Room<T, WARPS + 1> {};
    BlockScan(TempStorage& totals = emulation::private_storage<TempStorage>()) : totals(totals) {}

    // `extra` is a place for the block's total, or a function that turns that into the block's prefix.
    template <class Items, class Op, class... Extra> void InclusiveScan(const Items& items, Items& results, Op op, Extra&... extra) {
        scan<true>(items, results, nullptr, op, extra...);
    }
    template <class Items, class Op, class... Total>
    std::enable_if_t<!std::is_convertible_v<Op, T> && (std::is_same_v<Total, T> && ...)> ExclusiveScan(const Items& items, Items& results, T start, Op op, Total&... total) {
        scan<false>(items, results, &start, op, total...);
    }
    template <class Items, class Op, class... Extra>
    std::enable_if_t<!std::is_convertible_v<Op, T>> ExclusiveScan(const Items& items, Items& results, Op op, Extra&... extra) {
        scan<false>(items, results, nullptr, op, extra...);
    }
    template <class... Extra> void InclusiveSum(T item, T& result, Extra&... extra) { InclusiveScan(item, result, Sum(), extra...); }
    template <class... Extra> void ExclusiveSum(T item, T& result, Extra&... extra) { scan<false>(item, result, &zero, Sum(), extra...); }
    template <int N, class... Extra> void InclusiveSum(T (&items)[N], T (&results)[N], Extra&... extra) { InclusiveScan(items, results, Sum(), extra...); }
    template <int N, class... Extra> void ExclusiveSum(T (&items)[N], T (&results)[N], Extra&... extra) { scan<false>(items, results, &zero, Sum(), extra...); }

private:
    TempStorage& totals;
    const T zero = T();

    // A total, which is empty until something is added.
    template <class Op> struct Running {
        Op& op;
        T value;
        bool is_set;
        void add(const T& next) { value = is_set ? T(op(value, next)) : next, is_set = true; }
    };

    template <bool IS_INCLUSIVE, class Items, class Op, class... Extra> void scan(const Items& given, Items& returned, const T* start, Op op, Extra&... extra) {
        constexpr int ITEMS = sizeof(Items) / sizeof(T);
        const T* items = reinterpret_cast<const T*>(&given);
        const emulation::Lanes lanes(32, THREADS);
        const int warp = emulation::thread_rank() / 32;
        Running<Op> own{op, items[0], true}, all{op, items[0], false}, running{op, start ? *start : items[0], start != nullptr};
        for (int item = 1; item < ITEMS; item++) own.add(items[item]);
        const T inclusive = lanes.scan(own.value, op), before = lanes.value_in(lanes.own - 1, inclusive);
        if (lanes.own == lanes.count - 1) totals[warp] = inclusive;
        __syncthreads();
        for (int other = 0; other < WARPS; other++) all.add(totals[other]);
        (hand_over(all.value, running, extra), ...);
        for (int earlier = 0; earlier < warp; earlier++) running.add(totals[earlier]);
        if (lanes.own > 0) running.add(before);
        for (int item = 0; item < ITEMS; item++) {
            const T exclusive = running.value;
            running.add(items[item]);
            reinterpret_cast<T*>(&returned)[item] = IS_INCLUSIVE ? running.value : exclusive;
        }
    }

    template <class Op> void hand_over(const T& total, Running<Op>&, T& place) { place = total; }
    template <class Op, class Prefix> void hand_over(const T& total, Running<Op>& running, Prefix& prefix) {
        if (const int rank = emulation::thread_rank(); rank < 32) {
            const T first = prefix(total);
            if (rank == 0) totals[WARPS] = first;
        }
        __syncthreads();
        running.value = totals[WARPS], running.is_set = true;
    }
};

template <class T, int X, int ITEMS, BlockLoadAlgorithm HOW = BLOCK_LOAD_DIRECT, int Y = 1, int Z = 1, int = 0> struct BlockLoad {
    struct TempStorage { char unused; };
    BlockLoad() = default;
    explicit BlockLoad(TempStorage&) {}

    template <class Input> void Load(Input tile, T (&items)[ITEMS], int valid = X * Y * Z * ITEMS) {
        for (int item = 0; item < ITEMS; item++) {
            const int place = emulation::place_of<X * Y * Z, ITEMS>(item, HOW == BLOCK_LOAD_STRIPED);
            // An item that is not valid may still be copied around.
            items[item] = place < valid ? T(tile[place]) : T();
        }
        if (HOW == BLOCK_LOAD_TRANSPOSE) __syncthreads();
    }
    template <class Input, class Default> void Load(Input tile, T (&items)[ITEMS], int valid, Default others) {
        Load(tile, items, valid);
        for (int item = 0; item < ITEMS; item++)
            if (emulation::place_of<X * Y * Z, ITEMS>(item, HOW == BLOCK_LOAD_STRIPED) >= valid) items[item] = others;
    }
};

template <class T, int X, int ITEMS, BlockStoreAlgorithm HOW = BLOCK_STORE_DIRECT, int Y = 1, int Z = 1, int = 0> struct BlockStore {
    struct TempStorage { char unused; };
    BlockStore() = default;
    explicit BlockStore(TempStorage&) {}

    template <class Output> void Store(Output tile, T (&items)[ITEMS], int valid = X * Y * Z * ITEMS) {
        if (HOW == BLOCK_STORE_TRANSPOSE) __syncthreads();
        for (int item = 0; item < ITEMS; item++) {
            const int place = emulation::place_of<X * Y * Z, ITEMS>(item, HOW == BLOCK_STORE_STRIPED);
            if (place < valid) tile[place] = items[item];
        }
    }
};

template <class Key, int X, int ITEMS, class Value = NullType, int = 4, bool = true, BlockScanAlgorithm = BLOCK_SCAN_WARP_SCANS,
          cudaSharedMemConfig = cudaSharedMemBankSizeFourByte, int Y = 1, int Z = 1, int = 0>
class BlockRadixSort {
    static constexpr int THREADS = X * Y * Z, COUNT = THREADS * ITEMS, BITS = 8 * sizeof(Key);

public:
    union TempStorage {
        emulation::Room<Key, COUNT> keys;
        emulation::Room<Value, COUNT> values;
    };
    BlockRadixSort(TempStorage& storage = emulation::private_storage<TempStorage>()) : storage(storage) {}

#define GRADER_BLOCK_SORT(name, falls, is_striped)                                                    \
    void name(Key (&keys)[ITEMS], int low = 0, int high = BITS) { sort(keys, nullptr, {low, high, falls}, is_striped); } \
    void name(Key (&keys)[ITEMS], Value (&values)[ITEMS], int low = 0, int high = BITS) { sort(keys, values, {low, high, falls}, is_striped); }
    GRADER_BLOCK_SORT(Sort, false, false)
    GRADER_BLOCK_SORT(SortDescending, true, false)
    GRADER_BLOCK_SORT(SortBlockedToStriped, false, true)
    GRADER_BLOCK_SORT(SortDescendingBlockedToStriped, true, true)

private:
    TempStorage& storage;

    // This is a merge sort, in which each key finds its place in the neighbouring run by bisection.
    void sort(Key* keys, Value* values, __grader::Radix radix, bool is_striped) {
        int places[ITEMS];
        for (int item = 0; item < ITEMS; item++) places[item] = emulation::place_of<THREADS, ITEMS>(item, false);
        for (int width = 1; width < COUNT; width *= 2) {
            for (int item = 0; item < ITEMS; item++) storage.keys[places[item]] = keys[item];
            __syncthreads();
            for (int item = 0; item < ITEMS; item++) {
                const int run = places[item] / width, start = (run ^ 1) * width;
                const auto own = radix(keys[item]);
                int low = start, high = start + width < COUNT ? start + width : COUNT;
                while (low < high) {
                    const int middle = (low + high) / 2;
                    const auto other = radix(storage.keys[middle]);
                    if (other < own || (other == own && run % 2)) low = middle + 1;
                    else high = middle;
                }
                places[item] += low - start - run % 2 * width;
            }
            __syncthreads();
        }
        exchange(keys, storage.keys, places, is_striped);
        if (values) __syncthreads(), exchange(values, storage.values, places, is_striped);
    }

    template <class T> static void exchange(T* items, emulation::Room<T, COUNT>& room, const int* places, bool is_striped) {
        for (int item = 0; item < ITEMS; item++) room[places[item]] = items[item];
        __syncthreads();
        for (int item = 0; item < ITEMS; item++) items[item] = room[emulation::place_of<THREADS, ITEMS>(item, is_striped)];
    }
};

}  // namespace cub
