// Turns a colour image into a grey one. Each thread computes one pixel of `out`.

extern "C" __global__ void grayscale(const unsigned char* in, unsigned char* out, int pixels, float gain) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= pixels) return;

    const uchar4 pixel = reinterpret_cast<const uchar4*>(in)[i];
    const float blue = pixel.x;
    const float green = pixel.y;
    const float red = pixel.z;
    const float luma = (int)(0.299f * red) + (int)(0.587f * green) + (int)(0.114f * blue);
    out[i] = (unsigned char)(gain * luma);
}
