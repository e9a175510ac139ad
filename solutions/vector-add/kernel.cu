// Adds two vectors of `n` floats, with a grid-stride loop.

extern "C" __global__ void vectorAdd(const float* a, const float* b, float* c, int n) {
    const int first = blockIdx.x * blockDim.x + threadIdx.x;
    const int stride = gridDim.x * blockDim.x;
    for (int i = first; i < n; i += stride) {
        c[i] = a[i] + b[i];
    }
}
