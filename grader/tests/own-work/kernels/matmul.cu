constexpr int kTile = 16;

// An element of a matrix, or zero beyond its edges.
__device__ inline float fetch(const float* m, int y, int x, int height, int width) {
    return (y < height && x < width) ? m[y * width + x] : 0.0f;
}

extern "C" __global__ void matmul(const float* a, const float* b, float* c, int rows, int inner, int columns) {
    __shared__ float left[kTile * kTile];
    __shared__ float right[kTile * kTile];
    const int x = blockIdx.x * kTile + threadIdx.x;
    const int y = blockIdx.y * kTile + threadIdx.y;
    const int slot = threadIdx.y * kTile + threadIdx.x;

    float acc = 0.0f;
    for (int base = 0; base < inner; base += kTile) {
        left[slot] = fetch(a, y, base + threadIdx.x, rows, inner);
        right[slot] = fetch(b, base + threadIdx.y, x, inner, columns);
        __syncthreads();
#pragma unroll
        for (int k = 0; k < kTile; ++k) {
            acc = fmaf(left[threadIdx.y * kTile + k], right[k * kTile + threadIdx.x], acc);
        }
        __syncthreads();
    }
    if (x >= columns || y >= rows) return;
    c[y * columns + x] = acc;
}
