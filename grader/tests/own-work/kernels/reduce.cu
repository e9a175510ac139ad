constexpr int kWarp = 32;
constexpr int kWarps = 192 / kWarp;
constexpr unsigned kAllLanes = 0xffffffffu;

__device__ __forceinline__ long long warpTotal(long long v) {
    for (int d = kWarp / 2; d > 0; d >>= 1) {
        v += __shfl_down_sync(kAllLanes, v, d);
    }
    return v;
}

extern "C" __global__ void sumBlocks(const long long* in, long long* sums, int n) {
    __shared__ long long perWarp[kWarps];
    const int g = blockIdx.x * blockDim.x + threadIdx.x;
    const int lane = threadIdx.x & (kWarp - 1);
    const int warp = threadIdx.x / kWarp;

    const long long mine = warpTotal(g < n ? in[g] : 0LL);
    if (lane == 0) {
        perWarp[warp] = mine;
    }
    __syncthreads();
    if (warp != 0) return;

    const long long all = warpTotal(lane < kWarps ? perWarp[lane] : 0LL);
    if (lane == 0) {
        sums[blockIdx.x] = all;
    }
}
