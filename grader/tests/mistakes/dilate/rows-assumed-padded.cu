// expect: stride
// The read assumes that rows are padded to a multiple of four pixels.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    int x = pixel % width, y = pixel / width;
    int pitch = (width + 3) / 4 * 4;
    for (int c = 0; c < 3; c++) {
        int best = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                int nx = x + dx, ny = y + dy;
                if (nx < 0 || nx >= width || ny < 0 || ny >= height) continue;
                int neighbour = ny * pitch + nx;
                if (neighbour < width * height) best = max(best, (int)in[neighbour * 3 + c]);
            }
        }
        out[pixel * 3 + c] = best;
    }
}
