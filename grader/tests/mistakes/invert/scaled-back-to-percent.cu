// expect: brightness
// The value is normalised to 0..1, then scaled back by 100 instead of 255.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    for (int c = 0; c < 3; c++) out[pixel * 3 + c] = (unsigned char)((1.0f - in[pixel * 3 + c] / 255.0f) * 100.0f);
}
