// expect: border
// Only the flat index is tested, so the window runs on into the next row.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    int x = pixel % width, y = pixel / width;
    for (int c = 0; c < 3; c++) {
        int sum = 0, count = 0;
        for (int dy = -radius; dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                int neighbour = (y + dy) * width + x + dx;
                if (neighbour < 0 || neighbour >= width * height) continue;
                sum += in[neighbour * 3 + c];
                count++;
            }
        }
        out[pixel * 3 + c] = sum / count;
    }
}
