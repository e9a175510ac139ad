// A box blur whose cost hardly grows with the radius.
//
// A block covers ROWS rows, and has a thread for each of its columns and for `radius` more on either side.
// Each thread slides a sum down its column. Then each pixel adds up the column sums around it.

constexpr int THREADS = 256;
constexpr int ROWS = 16;

// Red, green and blue in 21 bits each, so that one addition serves all three. 255 * 33 * 33 fits.
using Sum = unsigned long long;
constexpr int BITS = 21;

// How many of the places within `radius` of `at` are inside the image.
__device__ int inside(int at, int radius, int size) { return min(at + radius, size - 1) - max(at - radius, 0) + 1; }

// Without GUARDED, every row that the block reads must be inside the image.
template <bool GUARDED>
__device__ void blur(Sum (&columns)[ROWS][THREADS], const unsigned char* __restrict__ in,
                     unsigned char* __restrict__ out, int width, int height, int radius) {
    const int t = threadIdx.x;
    const int x = blockIdx.x * (THREADS - 2 * radius) + t - radius;
    const int top = blockIdx.y * ROWS;
    const long long pitch = 3 * width;

    if (x >= 0 && x < width) {
        const unsigned char* enters = in + (top - radius) * pitch + 3 * x;
        const unsigned char* leaves = enters;
        const auto is_row = [=](int y) { return !GUARDED || (y >= 0 && y < height); };
        unsigned sum[3] = {};
        for (int y = top - radius; y < top + radius; y++, enters += pitch) {
            for (int c = 0; c < 3; c++) sum[c] += is_row(y) ? enters[c] : 0;
        }
#pragma unroll
        for (int row = 0; row < ROWS; row++, enters += pitch, leaves += pitch) {
            for (int c = 0; c < 3; c++) sum[c] += is_row(top + row + radius) ? enters[c] : 0;
            columns[row][t] = sum[0] | Sum(sum[1]) << BITS | Sum(sum[2]) << 2 * BITS;
            for (int c = 0; c < 3; c++) sum[c] -= is_row(top + row - radius) ? leaves[c] : 0;
        }
    } else {
        for (int row = 0; row < ROWS; row++) columns[row][t] = 0;
    }
    __syncthreads();
    if (t < radius || t >= THREADS - radius || x >= width) return;

    Sum sums[ROWS] = {};
    for (int dx = -radius; dx <= radius; dx++) {
#pragma unroll
        for (int row = 0; row < ROWS; row++) sums[row] += columns[row][t + dx];
    }

    unsigned char* pixel = out + top * pitch + 3 * x;
#pragma unroll
    for (int row = 0; row < ROWS; row++, pixel += pitch) {
        if (GUARDED && top + row >= height) return;
        // A division is slow, so multiply by 2^31 / count, rounded up. That is exact while sum * count < 2^31.
        // Unguarded, the count is the same in every row, and the compiler divides only once.
        const unsigned count = inside(x, radius, width) * (GUARDED ? inside(top + row, radius, height) : 2 * radius + 1);
        const unsigned inverse = (1u << 31) / count + 1;
        for (int c = 0; c < 3; c++) pixel[c] = __umulhi(2 * (sums[row] >> c * BITS & ((1 << BITS) - 1)), inverse);
    }
}

extern "C" __global__ void gpuBlur(const unsigned char* __restrict__ in, unsigned char* __restrict__ out, int width,
                                   int height, int radius) {
    __shared__ Sum columns[ROWS][THREADS];
    // Only the blocks along the top and the bottom pay for guards.
    const int top = blockIdx.y * ROWS;
    if (top >= radius && top + ROWS + radius <= height) {
        blur<false>(columns, in, out, width, height, radius);
    } else {
        blur<true>(columns, in, out, width, height, radius);
    }
}
