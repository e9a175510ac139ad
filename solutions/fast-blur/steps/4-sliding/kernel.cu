// A block covers ROWS rows, and has a thread for each of its columns and for `radius` more on either side.
// Each thread slides a sum down its column. Then each pixel adds up the column sums around it.

constexpr int THREADS = 256;
constexpr int ROWS = 16;

// How many of the places within `radius` of `at` are inside the image.
__device__ int inside(int at, int radius, int size) { return min(at + radius, size - 1) - max(at - radius, 0) + 1; }

extern "C" __global__ void gpuBlur(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    __shared__ unsigned short columns[ROWS][3][THREADS];
    const int t = threadIdx.x;
    const int x = blockIdx.x * (THREADS - 2 * radius) + t - radius;
    const int top = blockIdx.y * ROWS;
    const auto value = [=](int y, int c) {
        return x >= 0 && x < width && y >= 0 && y < height ? in[3 * (y * width + x) + c] : 0;
    };

    int column[3] = {0, 0, 0};
    for (int y = top - radius; y < top + radius; y++) {
        for (int c = 0; c < 3; c++) column[c] += value(y, c);
    }
    for (int row = 0; row < ROWS; row++) {
        for (int c = 0; c < 3; c++) {
            column[c] += value(top + row + radius, c);
            columns[row][c][t] = column[c];
            column[c] -= value(top + row - radius, c);
        }
    }
    __syncthreads();
    if (t < radius || t >= THREADS - radius || x >= width) return;

    for (int y = top; y < min(top + ROWS, height); y++) {
        int sum[3] = {0, 0, 0};
        for (int dx = -radius; dx <= radius; dx++) {
            for (int c = 0; c < 3; c++) sum[c] += columns[y - top][c][t + dx];
        }
        const int count = inside(x, radius, width) * inside(y, radius, height);
        for (int c = 0; c < 3; c++) out[3 * (y * width + x) + c] = sum[c] / count;
    }
}
