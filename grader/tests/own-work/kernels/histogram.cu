constexpr int kShades = 256;

extern "C" __global__ void histogram(const unsigned char* in, unsigned* bins, int n) {
    __shared__ unsigned mine[kShades];
    for (int s = threadIdx.x; s < kShades; s += blockDim.x) {
        mine[s] = 0u;
    }
    __syncthreads();

    // Each block takes one contiguous slice of the picture.
    const int slice = (n + gridDim.x - 1) / gridDim.x;
    const int begin = blockIdx.x * slice;
    const int end = min(begin + slice, n);
    for (int p = begin + threadIdx.x; p < end; p += blockDim.x) {
        atomicAdd(mine + in[p], 1u);
    }
    __syncthreads();

    for (int s = threadIdx.x; s < kShades; s += blockDim.x) {
        if (mine[s] == 0u) continue;
        atomicAdd(bins + s, mine[s]);
    }
}
