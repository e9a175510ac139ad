// A box blur whose cost hardly grows with the radius.
//
// A block covers ROWS rows, and has a thread for each of its columns and for `radius` more on either side.
// Each thread slides a sum down its column. Then each pixel adds up the column sums around it.

constexpr int THREADS = 256;
constexpr int ROWS = 16;

// Red, green and blue in 21 bits each, so that one addition serves all three. 255 * 33 * 33 fits.
using Sum = unsigned long long;
constexpr int BITS = 21;

__device__ Sum load(const unsigned char* pixel) { return pixel[0] | Sum(pixel[1]) << BITS | Sum(pixel[2]) << 2 * BITS; }

// How many of the places within `radius` of `at` are inside the image.
__device__ int inside(int at, int radius, int size) { return min(at + radius, size - 1) - max(at - radius, 0) + 1; }

extern "C" __global__ void gpuBlur(const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width,
                                   int height, int radius) {
    __shared__ Sum columns[ROWS][THREADS];
    const int t = threadIdx.x;
    const int x = blockIdx.x * (THREADS - 2 * radius) + t - radius;
    const int top = blockIdx.y * ROWS;
    const auto pixel = [=](int y) { return x >= 0 && x < width && y >= 0 && y < height ? load(in + 3 * (y * width + x)) : 0; };

    Sum column = 0;
    for (int y = top - radius; y < top + radius; y++) column += pixel(y);
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        column += pixel(top + row + radius);
        columns[row][t] = column;
        column -= pixel(top + row - radius);
    }
    __syncthreads();
    if (t < radius || t >= THREADS - radius || x >= width) return;

    Sum sums[ROWS] = {};
    for (int dx = -radius; dx <= radius; dx++) {
#pragma unroll
        for (int row = 0; row < ROWS; row++) sums[row] += columns[row][t + dx];
    }

    // A division is slow, so multiply by 2^31 / count, rounded up. That is exact while sum * count < 2^31.
    unsigned count = 0, inverse = 0;
#pragma unroll
    for (int row = 0; row < ROWS; row++) {
        const int y = top + row;
        if (y >= height) return;
        const unsigned used = inside(x, radius, width) * inside(y, radius, height);
        if (used != count) count = used, inverse = (1u << 31) / count + 1;
        for (int c = 0; c < 3; c++) {
            const unsigned sum = sums[row] >> c * BITS & ((1 << BITS) - 1);
            out[3 * (y * width + x) + c] = __umulhi(2 * sum, inverse);
        }
    }
}
