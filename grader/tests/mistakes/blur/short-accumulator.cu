// expect: overflow
// The sums are 16-bit, which only a wide window overflows.
#define BLOCK 256
#define HALO 9

extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    __shared__ unsigned char strip[BLOCK + 2 * HALO][3];
    const int t = threadIdx.x, base = blockIdx.x * BLOCK, total = width * height;
    const int x = (base + t) % width, y = (base + t) / width;
    short sum[3] = {0, 0, 0};
    int taps = 0;
    for (int dy = -radius; dy <= radius; dy++) {
        for (int i = t; i < BLOCK + 2 * HALO; i += BLOCK) {
            int from = base + dy * width + i - HALO;
            bool ok = from >= 0 && from < total;
            for (int c = 0; c < 3; c++) strip[i][c] = ok ? in[from * 3 + c] : 0;
        }
        __syncthreads();
        if (y + dy >= 0 && y + dy < height) {
            for (int dx = -radius; dx <= radius; dx++) {
                if (x + dx < 0 || x + dx >= width) continue;
                for (int c = 0; c < 3; c++) sum[c] += strip[t + HALO + dx][c];
                taps++;
            }
        }
        __syncthreads();
    }
    if (base + t < total)
        for (int c = 0; c < 3; c++) out[(base + t) * 3 + c] = sum[c] / taps;
}
