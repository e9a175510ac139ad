constexpr int kTile = 32;

// XOR with the row spreads a column over all 32 banks, with no padding.
__device__ inline int slot(int r, int c) {
    return r * kTile + (c ^ r);
}

extern "C" __global__ void transpose(const unsigned* in, unsigned* out, int width, int height) {
    __shared__ unsigned stage[kTile * kTile];
    const int left = blockIdx.x * kTile;
    const int top = blockIdx.y * kTile;
    const int lane = threadIdx.x;

    for (int r = threadIdx.y; r < kTile; r += blockDim.y) {
        if (left + lane >= width || top + r >= height) continue;
        stage[slot(r, lane)] = in[(top + r) * width + left + lane];
    }
    __syncthreads();

    for (int r = threadIdx.y; r < kTile; r += blockDim.y) {
        if (top + lane >= height || left + r >= width) continue;
        out[(left + r) * height + top + lane] = stage[slot(lane, r)];
    }
}
