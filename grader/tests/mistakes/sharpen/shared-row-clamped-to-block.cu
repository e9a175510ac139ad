// expect: seams
// Left and right come from shared memory and are clamped to the block.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    __shared__ unsigned char row[256][3];
    int t = threadIdx.x, pixel = blockIdx.x * blockDim.x + t;
    if (pixel < width * height)
        for (int c = 0; c < 3; c++) row[t][c] = in[pixel * 3 + c];
    __syncthreads();
    if (pixel >= width * height) return;
    int x = pixel % width, y = pixel / width;
    int t0 = x > 0 ? max(t - 1, 0) : t, t1 = x < width - 1 ? min(t + 1, 255) : t;
    int y0 = max(y - 1, 0), y1 = min(y + 1, height - 1);
    for (int c = 0; c < 3; c++) {
        int centre = in[(y * width + x) * 3 + c];
        int left = row[t0][c], right = row[t1][c];
        int up = in[(y0 * width + x) * 3 + c], down = in[(y1 * width + x) * 3 + c];
        int value = 5 * centre - left - right - up - down;
        out[pixel * 3 + c] = min(max(value, 0), 255);
    }
}
