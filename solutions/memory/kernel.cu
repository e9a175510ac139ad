// Calibrates a camera's raw frame: each column has a gain, and each row an offset.

struct Calibration {
    const int* gains;    // one for each column
    const int* offsets;  // one for each row
};

// `in` and `out` are both pitched memory, with the same `pitch`.
extern "C" __global__ void calibrate(const int* in, int* out, size_t pitch, const Calibration* calibration, int width,
                                     int height) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height) return;

    const int gain = calibration->gains[x];
    const int offset = calibration->offsets[y];
    const size_t i = y * (pitch / sizeof(int)) + x;
    out[i] = in[i] * gain + offset;
}
