// One step of heat spreading through a plate. Each thread computes one cell.

constexpr float RATE = 0.2f;

extern "C" __global__ void heatStep(const float* now, float* next, int width, int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    const int i = y * width + x;
    const bool isInside = x > 0 && y > 0 && x < width - 1 && y < height - 1;
    float value = now[i];
    if (isInside) value += RATE * (now[i - 1] + now[i + 1] + now[i - width] + now[i + width] - 4 * value);
    next[i] = value;
}
