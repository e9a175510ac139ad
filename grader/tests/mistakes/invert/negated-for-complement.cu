// expect: rounding
// The byte is negated instead of complemented, which gives 256 minus the value.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    for (int c = 0; c < 3; c++) out[pixel * 3 + c] = -in[pixel * 3 + c];
}
