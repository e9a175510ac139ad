// One thread for each pixel.
extern "C" __global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
    const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;

    for (int c = 0; c < 3; ++c) {
        out[3 * pixel + c] = 255 - in[3 * pixel + c];
    }
}
