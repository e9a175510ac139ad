// One pass of a box blur. Each thread computes one pixel of `out`.
// Both images hold RGB bytes, interleaved, row after row.

constexpr int CHANNELS = 3;

extern "C" __global__ void gpuBlur(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    const int pixel = blockIdx.y * blockDim.x + threadIdx.x;
    const int offset = pixel * CHANNELS;
    const int size = width * height;
    if (offset >= size) return;

    const int x = pixel % width;
    const int y = pixel / width;
    int sum[CHANNELS] = {0, 0, 0};
    int count = 0;
    for (int ny = y - radius; ny <= y + radius; ny++) {
        for (int nx = x - radius; nx <= x + radius; nx++) {
            if (nx < 0 || nx >= width || ny < 0 || ny >= height) continue;
            const int neighbour = (ny * width + nx) * CHANNELS;
            for (int c = 0; c < CHANNELS; c++) sum[c] += in[neighbour + c];
            count++;
        }
    }
    for (int c = 0; c < CHANNELS; c++) out[offset + c] = sum[c] / count;
}
