extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    for (int c = 0; c < 3; c++) out[pixel * 3 + c] = 255 - in[pixel * 3 + c];
}
