// A box blur through shared memory. Each block computes TILE × TILE pixels of `out`, one for each thread.

constexpr int TILE = 16;  // as in host.rs

extern "C" __global__ void tiledBlur(const uchar3* in, uchar3* out, int width, int height, int radius) {
    extern __shared__ uchar3 tile[];
    const int side = TILE + 2 * radius;
    // The place in the image of the tile's first cell.
    const int left = (int)blockIdx.x * TILE - radius;
    const int top = (int)blockIdx.y * TILE - radius;

    for (int ty = threadIdx.y; ty < TILE + radius; ty += TILE) {
        for (int tx = threadIdx.x; tx < TILE + radius; tx += TILE) {
            const int column = left + tx;
            const int row = top + ty;
            const bool inside = tx >= radius && ty >= radius && column < width && row < height;
            tile[ty * side + tx] = inside ? in[row * width + column] : make_uchar3(0, 0, 0);
        }
    }

    const int x = blockIdx.x * TILE + threadIdx.x;
    const int y = blockIdx.y * TILE + threadIdx.y;
    if (x >= width || y >= height) return;

    int red = 0, green = 0, blue = 0;
    for (int dy = 0; dy <= 2 * radius; dy++) {
        for (int dx = 0; dx <= 2 * radius; dx++) {
            const uchar3 pixel = tile[(threadIdx.y + dy) * side + threadIdx.x + dx];
            red += pixel.x;
            green += pixel.y;
            blue += pixel.z;
        }
    }
    // Cells outside the image have added nothing, and are not counted.
    const int columns = min(x + radius, width - 1) - max(x - radius, 0) + 1;
    const int rows = min(y + radius, height - 1) - max(y - radius, 0) + 1;
    const int count = columns * rows;
    out[y * width + x] = make_uchar3(red / count, green / count, blue / count);
}
