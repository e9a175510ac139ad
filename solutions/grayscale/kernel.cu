// Turns a colour image into a grey one. Each thread computes one pixel of `out`.

extern "C" __global__ void grayscale(const unsigned char* in, unsigned char* out, int pixels, float gain) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels) return;

    const uchar3 pixel = reinterpret_cast<const uchar3*>(in)[i];
    const float red = pixel.x;
    const float green = pixel.y;
    const float blue = pixel.z;
    const float luma = 0.299f * red + 0.587f * green + 0.114f * blue;
    out[i] = (unsigned char)fminf(gain * luma, 255.0f);
}
