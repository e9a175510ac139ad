// expect: stride
// The index is split into coordinates by the height for the read, but used as it is for the store.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    int x = pixel / height, y = pixel % height;
    for (int c = 0; c < 3; c++) out[pixel * 3 + c] = 255 - in[(y * width + x) * 3 + c];
}
