extern "C" __global__ void vectorAdd(const float* a, const float* b, float* c, int n) {
    const int first = blockIdx.x * blockDim.x + threadIdx.x;
    const int step = gridDim.x * blockDim.x;
    for (int k = first; k < n; k += step) {
        c[k] = a[k] + b[k];
    }
}
