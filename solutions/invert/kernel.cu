// The negative of an image. Each thread computes one pixel of `out`.
// Both images hold RGB bytes, interleaved, row after row.

constexpr int CHANNELS = 3;

extern "C" __global__ void invert(const unsigned char* in, unsigned char* out, int width, int height) {
    const int pixel = blockIdx.x * blockDim.x + threadIdx.x;
    if (pixel >= width * height) return;

    for (int c = 0; c < CHANNELS; c++) {
        const int i = pixel * CHANNELS + c;
        out[i] = 255 - in[i];
    }
}
