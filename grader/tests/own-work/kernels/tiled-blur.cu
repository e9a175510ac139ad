constexpr int kTile = 16;

extern "C" __global__ void tiledBlur(const uchar3* in, uchar3* out, int width, int height, int radius) {
    extern __shared__ uchar3 patch[];
    const int span = kTile + 2 * radius;
    const int originX = blockIdx.x * kTile - radius;
    const int originY = blockIdx.y * kTile - radius;

    // Treat the patch as one long row, and deal its cells out to the threads.
    for (int cell = threadIdx.y * kTile + threadIdx.x; cell < span * span; cell += kTile * kTile) {
        const int u = originX + cell % span;
        const int v = originY + cell / span;
        const bool valid = u >= 0 && u < width && v >= 0 && v < height;
        patch[cell] = valid ? in[v * width + u] : make_uchar3(0, 0, 0);
    }
    __syncthreads();

    const int x = blockIdx.x * kTile + threadIdx.x;
    const int y = blockIdx.y * kTile + threadIdx.y;
    if (x >= width || y >= height) return;

    int3 acc = make_int3(0, 0, 0);
    for (int j = 0; j <= 2 * radius; ++j) {
        for (int i = 0; i <= 2 * radius; ++i) {
            const uchar3 p = patch[(threadIdx.y + j) * span + threadIdx.x + i];
            acc.x += p.x;
            acc.y += p.y;
            acc.z += p.z;
        }
    }
    const int across = min(x + radius, width - 1) - max(x - radius, 0) + 1;
    const int down = min(y + radius, height - 1) - max(y - radius, 0) + 1;
    const int area = across * down;
    out[y * width + x] = make_uchar3(acc.x / area, acc.y / area, acc.z / area);
}
