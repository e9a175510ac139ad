#include "limits.cuh"

template <typename T> __global__ void clamp(const T* in, T* out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = min(max(in[i], LOWEST), HIGHEST);
}
