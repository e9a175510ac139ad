// expect: shift
// The source is stepped to the next pixel before it is read instead of after.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    const unsigned char* source = in + pixel * 3;
    if (pixel + 1 < width * height) source += 3;
    for (int c = 0; c < 3; c++) out[pixel * 3 + c] = 255 - source[c];
}
