// expect: border
// A neighbour outside the image ends its row of the window instead of being skipped.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    int x = pixel % width, y = pixel / width;
    for (int c = 0; c < 3; c++) {
        int best = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                int nx = x + dx, ny = y + dy;
                if (nx < 0 || nx >= width || ny < 0 || ny >= height) break;
                best = max(best, (int)in[(ny * width + nx) * 3 + c]);
            }
        }
        out[pixel * 3 + c] = best;
    }
}
