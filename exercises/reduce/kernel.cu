// One round of a sum. Each thread takes one of the `n` values of `in`,
// and each block leaves the sum of its values in `sums`.

constexpr int THREADS = 192;  // as in host.rs
constexpr int WARP_SIZE = 32;
constexpr int WARPS = THREADS / WARP_SIZE;
constexpr unsigned int ALL_LANES = 0xffffffff;

extern "C" __global__ void sumBlocks(const long long* in, long long* sums, int n) {
    __shared__ long long partial[WARPS];
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    const int lane = threadIdx.x % WARP_SIZE;
    const int warp = threadIdx.x / WARP_SIZE;

    // Each warp gathers its sum in lane 0.
    long long sum = i <= n ? in[i] : 0;
    for (int offset = WARP_SIZE / 2; offset > 1; offset /= 2) {
        sum += __shfl_down_sync(ALL_LANES, sum, offset);
    }
    if (lane == 0) partial[warp] = sum;
    __syncthreads();

    // The first warp folds the upper half of the warps' sums onto the lower half, again and again.
    if (warp != 0) return;
    int count = WARPS;
    while (count > 1) {
        const int half = count / 2;
        if (lane < half) partial[lane] += partial[lane + half];
        count = half;
    }
    if (lane == 0) sums[blockIdx.x] = partial[0];
}
