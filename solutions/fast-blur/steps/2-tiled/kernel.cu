// A block loads its pixels and their halo once, and each thread sums its window from shared memory.

constexpr int WIDE = 32, HIGH = 8;
constexpr int MAX_RADIUS = 16;

// How many of the places within `radius` of `at` are inside the image.
__device__ int inside(int at, int radius, int size) { return min(at + radius, size - 1) - max(at - radius, 0) + 1; }

extern "C" __global__ void gpuBlur(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    __shared__ unsigned char tile[HIGH + 2 * MAX_RADIUS][WIDE + 2 * MAX_RADIUS][3];
    const int left = blockIdx.x * WIDE, top = blockIdx.y * HIGH;
    const int tx = threadIdx.x, ty = threadIdx.y;

    for (int row = ty; row < HIGH + 2 * radius; row += HIGH) {
        for (int column = tx; column < WIDE + 2 * radius; column += WIDE) {
            const int x = left + column - radius, y = top + row - radius;
            const bool exists = x >= 0 && x < width && y >= 0 && y < height;
            for (int c = 0; c < 3; c++) tile[row][column][c] = exists ? in[3 * (y * width + x) + c] : 0;
        }
    }
    __syncthreads();
    const int x = left + tx, y = top + ty;
    if (x >= width || y >= height) return;

    int sum[3] = {0, 0, 0};
    for (int dy = 0; dy <= 2 * radius; dy++) {
        for (int dx = 0; dx <= 2 * radius; dx++) {
            for (int c = 0; c < 3; c++) sum[c] += tile[ty + dy][tx + dx][c];
        }
    }
    const int count = inside(x, radius, width) * inside(y, radius, height);
    for (int c = 0; c < 3; c++) out[3 * (y * width + x) + c] = sum[c] / count;
}
