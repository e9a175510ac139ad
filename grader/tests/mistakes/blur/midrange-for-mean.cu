// expect: mismatch
// The average is taken to be halfway between the darkest and the brightest neighbour.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    int x = pixel % width, y = pixel / width;
    for (int c = 0; c < 3; c++) {
        int low = 255, high = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                int nx = x + dx, ny = y + dy;
                if (nx < 0 || nx >= width || ny < 0 || ny >= height) continue;
                low = min(low, (int)in[(ny * width + nx) * 3 + c]);
                high = max(high, (int)in[(ny * width + nx) * 3 + c]);
            }
        }
        out[pixel * 3 + c] = (low + high) / 2;
    }
}
