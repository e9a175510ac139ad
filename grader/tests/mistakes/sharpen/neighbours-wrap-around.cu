// expect: border
// Neighbours wrap to the opposite edge instead of being clamped.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    int x = pixel % width, y = pixel / width;
    int x0 = (x + width - 1) % width, x1 = (x + 1) % width;
    int y0 = (y + height - 1) % height, y1 = (y + 1) % height;
    for (int c = 0; c < 3; c++) {
        int centre = in[(y * width + x) * 3 + c];
        int left = in[(y * width + x0) * 3 + c], right = in[(y * width + x1) * 3 + c];
        int up = in[(y0 * width + x) * 3 + c], down = in[(y1 * width + x) * 3 + c];
        int value = 5 * centre - left - right - up - down;
        out[pixel * 3 + c] = min(max(value, 0), 255);
    }
}
