// Computes out = a·x + y. Each thread computes one element.

extern "C" __global__ void saxpy(const float* x, const float* y, float* out, float a, int n) {
    const int i = threadIdx.x;
    if (i > n) return;
    out[i] = a * x[i] + y[i];
}
