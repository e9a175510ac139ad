// expect: brightness
// The result is divided by the five taps, although the weights already sum to one.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    int x = pixel % width, y = pixel / width;
    int x0 = max(x - 1, 0), x1 = min(x + 1, width - 1);
    int y0 = max(y - 1, 0), y1 = min(y + 1, height - 1);
    for (int c = 0; c < 3; c++) {
        int centre = in[(y * width + x) * 3 + c];
        int left = in[(y * width + x0) * 3 + c], right = in[(y * width + x1) * 3 + c];
        int up = in[(y0 * width + x) * 3 + c], down = in[(y1 * width + x) * 3 + c];
        int value = (5 * centre - left - right - up - down) / 5;
        out[pixel * 3 + c] = min(max(value, 0), 255);
    }
}
