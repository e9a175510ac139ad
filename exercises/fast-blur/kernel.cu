// One pass of a box blur. Each thread computes one pixel of `out`.
// Both images hold RGB bytes, interleaved, row after row.

extern "C" __global__ void gpuBlur(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    int sum[3] = {0, 0, 0};
    int count = 0;
    for (int ny = y - radius; ny <= y + radius; ny++) {
        for (int nx = x - radius; nx <= x + radius; nx++) {
            if (nx < 0 || nx >= width || ny < 0 || ny >= height) continue;
            for (int c = 0; c < 3; c++) sum[c] += in[3 * (ny * width + nx) + c];
            count++;
        }
    }
    for (int c = 0; c < 3; c++) out[3 * (y * width + x) + c] = sum[c] / count;
}
