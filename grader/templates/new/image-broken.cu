// Mirrors an image left to right and turns it into its negative. Each thread computes one pixel.
// Both images hold RGB bytes, interleaved, row after row.

extern "C" __global__ void mirror(const unsigned char* in, unsigned char* out, int width, int height) {
    const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel > width * height) return;

    const int x = pixel % width;
    const int y = pixel / width;
    const int source = y * width + x;
    for (int c = 0; c < 3; c++) out[3 * pixel + c] = 255 - in[3 * source + c];
}
