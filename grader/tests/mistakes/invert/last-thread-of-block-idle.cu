// expect: seams|partial-coverage
// A needless guard on the thread number is off by one and drops the last thread of each block.
extern "C" __global__ void filter(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height || threadIdx.x >= blockDim.x - 1) return;
    for (int c = 0; c < 3; c++) out[pixel * 3 + c] = 255 - in[pixel * 3 + c];
}
