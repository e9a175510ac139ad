// A box blur on a two-dimensional grid. Each thread computes one pixel of `out`.
// Both images hold RGB bytes, interleaved, row after row.

constexpr int CHANNELS = 3;

extern "C" __global__ void blur2d(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    const int y = blockIdx.x * blockDim.x + threadIdx.x;
    const int x = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width && y >= height) return;

    int sum[CHANNELS] = {0, 0, 0};
    int count = 0;
    for (int ny = y - radius; ny <= y + radius; ny++) {
        for (int nx = x - radius; nx <= x + radius; nx++) {
            if (nx < 0 || nx >= width || ny < 0 || ny >= height) continue;
            const int neighbour = ny * width + nx * CHANNELS;
            for (int c = 0; c < CHANNELS; c++) sum[c] += in[neighbour + c];
            count++;
        }
    }
    const int offset = (y * width + x) * CHANNELS;
    for (int c = 0; c < CHANNELS; c++) out[offset + c] = sum[c] / count;
}
