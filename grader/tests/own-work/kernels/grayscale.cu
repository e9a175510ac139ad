constexpr float kRed = 0.299f;
constexpr float kGreen = 0.587f;
constexpr float kBlue = 0.114f;

extern "C" __global__ void grayscale(const unsigned char* in, unsigned char* out, int pixels, float gain) {
    const int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= pixels) return;

    const uchar3 rgb = reinterpret_cast<const uchar3*>(in)[p];
    const float luma = kRed * rgb.x + kGreen * rgb.y + kBlue * rgb.z;
    out[p] = static_cast<unsigned char>(fminf(gain * luma, 255.0f));
}
