constexpr int kWarp = 32;
constexpr int kWarps = 128 / kWarp;

__device__ unsigned warpScan(unsigned v, int lane) {
    for (int d = 1; d < kWarp; d <<= 1) {
        const unsigned below = __shfl_up_sync(0xffffffffu, v, d);
        if (lane >= d) {
            v += below;
        }
    }
    return v;
}

extern "C" __global__ void scanBlocks(const unsigned int* in, unsigned int* out, unsigned int* totals, int n) {
    __shared__ unsigned warpEnd[kWarps];
    const int g = blockIdx.x * blockDim.x + threadIdx.x;
    const int lane = threadIdx.x % kWarp;
    const int warp = threadIdx.x / kWarp;

    unsigned running = warpScan(g < n ? in[g] : 0u, lane);
    if (lane == kWarp - 1) {
        warpEnd[warp] = running;
    }
    __syncthreads();

    for (int w = 0; w < warp; ++w) {
        running += warpEnd[w];
    }
    if (g < n) {
        out[g] = running;
    }
    if (threadIdx.x == blockDim.x - 1) {
        totals[blockIdx.x] = running;
    }
}

extern "C" __global__ void addCarry(const unsigned int* scannedTotals, unsigned int* out, int n) {
    const int g = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x == 0 || g >= n) return;
    out[g] += scannedTotals[blockIdx.x - 1];
}
