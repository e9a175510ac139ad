extern "C" __global__ void blur2d(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    // Clip the window once, so the loops need no test.
    const int x0 = max(x - radius, 0);
    const int x1 = min(x + radius, width - 1);
    const int y0 = max(y - radius, 0);
    const int y1 = min(y + radius, height - 1);
    const int area = (x1 - x0 + 1) * (y1 - y0 + 1);

    for (int c = 0; c < 3; ++c) {
        int acc = 0;
        for (int v = y0; v <= y1; ++v) {
            for (int u = x0; u <= x1; ++u) {
                acc += in[(v * width + u) * 3 + c];
            }
        }
        out[(y * width + x) * 3 + c] = acc / area;
    }
}
