// expect: clean
// CUB's collectives of a warp and of a block, and its algorithms for the whole device.
#include <cub/cub.cuh>

#include <cstdio>
#include <vector>

constexpr int N = 3000, THREADS = 96, ITEMS = 5, TILE = THREADS * ITEMS;

struct Larger {
    __device__ int operator()(int a, int b) const { return a > b ? a : b; }
};
struct IsSmall {
    __device__ bool operator()(int value) const { return value < 0; }
};
struct Carry {
    int total;
    __device__ int operator()(int sum) { return (total += sum) - sum; }
};

__global__ void collectives(const int* in, int* out) {
    using Reduce = cub::BlockReduce<int, 80>;
    __shared__ Reduce::TempStorage reducing;
    __shared__ cub::BlockScan<int, 80>::TempStorage scanning;
    __shared__ cub::WarpReduce<int, 16>::TempStorage warps[5];
    __shared__ cub::WarpScan<int, 8>::TempStorage groups[10];
    const int t = threadIdx.x, value = in[t];
    const int sum = Reduce(reducing).Sum(value, 70);
    __syncthreads();
    const int most = Reduce(reducing).Reduce(value, Larger());
    const int part = cub::WarpReduce<int, 16>(warps[t / 16]).Sum(value);
    int total, inclusive, exclusive, small;
    cub::BlockScan<int, 80>(scanning).InclusiveScan(value, inclusive, Larger());
    __syncthreads();
    cub::BlockScan<int, 80>(scanning).ExclusiveScan(value, exclusive, -900, Larger(), total);
    cub::WarpScan<int, 8>(groups[t / 8]).ExclusiveSum(value, small);
    out[t] = inclusive + 3 * exclusive + total + 5 * small + (t % 16 ? 0 : part) + (t ? 0 : sum + most);
}

__global__ void scanTiles(const int* in, int* out) {
    using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_TRANSPOSE>;
    using Scan = cub::BlockScan<int, THREADS>;
    using Store = cub::BlockStore<int, THREADS, ITEMS, cub::BLOCK_STORE_TRANSPOSE>;
    __shared__ union {
        Load::TempStorage load;
        Scan::TempStorage scan;
        Store::TempStorage store;
    } storage;
    Carry carry = {10};
    for (int start = 0; start < N; start += TILE) {
        int items[ITEMS];
        Load(storage.load).Load(in + start, items, N - start, 0);
        __syncthreads();
        Scan(storage.scan).ExclusiveSum(items, items, carry);
        __syncthreads();
        Store(storage.store).Store(out + start, items, N - start);
        __syncthreads();
    }
}

__global__ void sortTile(const int* in, int* out) {
    using Sort = cub::BlockRadixSort<float, THREADS, ITEMS, int>;
    __shared__ Sort::TempStorage storage;
    float keys[ITEMS];
    int places[ITEMS];
    for (int i = 0; i < ITEMS; i++) places[i] = threadIdx.x * ITEMS + i, keys[i] = in[places[i]] / 8.0f;
    Sort(storage).SortDescending(keys, places);
    for (int i = 0; i < ITEMS; i++) out[threadIdx.x * ITEMS + i] = places[i];
}

void show(const char* name, const int* values, int count) {
    std::vector<int> copy(count);
    cudaMemcpy(copy.data(), values, count * sizeof(int), cudaMemcpyDeviceToHost);
    long sum = 0;
    for (int i = 0; i < count; i++) sum += long(copy[i]) * (i % 31 + 1);
    printf("%s %ld\n", name, sum);
}

#define TWICE(function, ...)                  \
    do {                                      \
        void* storage = nullptr;              \
        size_t bytes = 0;                     \
        function(storage, bytes, __VA_ARGS__); \
        cudaMalloc(&storage, bytes);          \
        function(storage, bytes, __VA_ARGS__); \
        cudaFree(storage);                    \
    } while (0)

int main() {
    std::vector<int> values(N), starts = {0, 10, 10, 700};
    for (int i = 0; i < N; i++) values[i] = i / 2 * 7919 % 1009 - 500;
    int *in, *out, *other, *third;
    for (int** buffer : {&in, &out, &other, &third}) cudaMalloc(buffer, N * sizeof(int));
    cudaMemcpy(in, values.data(), N * sizeof(int), cudaMemcpyHostToDevice);
    collectives<<<1, 80>>>(in, out), show("collectives", out, 80);
    sortTile<<<1, THREADS>>>(in, out), show("sortTile", out, TILE);
    scanTiles<<<1, THREADS>>>(in, other), show("scanTiles", other, N);

    TWICE(cub::DeviceReduce::Sum, in, out, N);
    TWICE(cub::DeviceReduce::Min, in, out + 1, N);
    TWICE(cub::DeviceReduce::ArgMax, in, (cub::KeyValuePair<int, int>*)(out + 2), N);
    show("reduce", out, 4);
    TWICE(cub::DeviceScan::ExclusiveSum, in, out, N);
    TWICE(cub::DeviceScan::InclusiveSum, out, N / 20);
    show("scan", out, N);
    TWICE(cub::DeviceRadixSort::SortPairs, in, out, other, third, N, 2, 7);
    show("keys", out, N), show("values", third, N);
    cub::DoubleBuffer<int> keys(out, other);
    TWICE(cub::DeviceRadixSort::SortKeysDescending, keys, N);
    show("descending", keys.Current(), N);
    TWICE(cub::DeviceSelect::If, in, out, third, N, IsSmall());
    show("count", third, 1), show("if", out, 1000);
    TWICE(cub::DeviceSelect::Unique, in, out, third, N);
    show("unique", out, N / 2);
    TWICE(cub::DeviceHistogram::HistogramEven, in, out, 8, -300, 401, N);
    show("histogram", out, 7);
    cudaMemcpy(third, starts.data(), 4 * sizeof(int), cudaMemcpyHostToDevice);
    TWICE(cub::DeviceSegmentedReduce::Sum, in, out, 3, third, third + 1);
    show("segments", out, 3);
    for (int* buffer : {in, out, other, third}) cudaFree(buffer);
}
