// An inclusive prefix sum, in two kernels. In both, each thread has one of the `n` values.

constexpr int THREADS = 128;  // as in host.rs

// Scans each block's values on their own, and leaves each block's sum in `totals`.
extern "C" __global__ void scanBlocks(const unsigned int* in, unsigned int* out, unsigned int* totals, int n) {
    __shared__ unsigned int buffers[2][THREADS];
    unsigned int* from = buffers[0];
    unsigned int* to = buffers[1];
    const int t = threadIdx.x;
    const int i = blockIdx.x * blockDim.x + t;

    from[t] = i < n ? in[i] : 0;
    __syncthreads();

    for (int stride = 1; stride < THREADS; stride *= 2) {
        if (t >= stride) to[t] = from[t] + from[t - stride];
        else to[t] = from[t];
        __syncthreads();

        unsigned int* const spare = from;
        from = to;
        to = spare;
    }

    if (i < n) out[i] = from[t];
    if (t == THREADS - 1) totals[blockIdx.x] = from[t];
}

// Joins the blocks' scans into one. `scannedTotals` is the inclusive scan of `totals`.
extern "C" __global__ void addCarry(const unsigned int* scannedTotals, unsigned int* out, int n) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (blockIdx.x > 0 && i < n) out[i] += scannedTotals[blockIdx.x - 1];
}
