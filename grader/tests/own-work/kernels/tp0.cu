constexpr int kChannels = 3;

extern "C" __global__ void gpuBlur(const unsigned char* in, unsigned char* out, int width, int height, int radius) {
    const int p = blockIdx.x * blockDim.x + threadIdx.x;
    if (p >= width * height) return;
    const int py = p / width;
    const int px = p - py * width;

    unsigned acc[kChannels] = {0, 0, 0};
    unsigned taps = 0;
    for (int v = py - radius; v <= py + radius; ++v) {
        if (v < 0 || v >= height) continue;
        for (int u = px - radius; u <= px + radius; ++u) {
            if (u < 0 || u >= width) continue;
            const unsigned char* q = &in[kChannels * (v * width + u)];
            for (int c = 0; c < kChannels; ++c) {
                acc[c] += q[c];
            }
            ++taps;
        }
    }
    for (int c = 0; c < kChannels; ++c) {
        out[kChannels * p + c] = acc[c] / taps;
    }
}
