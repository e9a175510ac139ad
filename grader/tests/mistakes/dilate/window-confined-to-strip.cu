// expect: seams
// Columns are tested against a strip 32 pixels wide rather than against the image.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    int x = pixel % width, y = pixel / width;
    int first = x & ~31, end = min(first + 32, width);
    for (int c = 0; c < 3; c++) {
        int best = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                int nx = x + dx, ny = y + dy;
                if (nx < first || nx >= end || ny < 0 || ny >= height) continue;
                best = max(best, (int)in[(ny * width + nx) * 3 + c]);
            }
        }
        out[pixel * 3 + c] = best;
    }
}
