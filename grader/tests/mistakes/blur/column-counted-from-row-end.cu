// expect: flip
// The column is computed as the distance to the end of the row.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    int y = pixel / width, x = (y + 1) * width - 1 - pixel;
    for (int c = 0; c < 3; c++) {
        int sum = 0, count = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                int nx = x + dx, ny = y + dy;
                if (nx < 0 || nx >= width || ny < 0 || ny >= height) continue;
                sum += in[(ny * width + nx) * 3 + c];
                count++;
            }
        }
        out[pixel * 3 + c] = sum / count;
    }
}
