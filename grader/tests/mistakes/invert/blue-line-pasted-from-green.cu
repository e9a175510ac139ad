// expect: channel
// The line for blue was pasted from green and still reads green.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;
    out[pixel * 3] = 255 - in[pixel * 3];
    out[pixel * 3 + 1] = 255 - in[pixel * 3 + 1];
    out[pixel * 3 + 2] = 255 - in[pixel * 3 + 1];
}
