// A float4 is loaded from an address that is only aligned for a float.
#include <cstdio>

__global__ void sumFours(const float *in, float *out) {
    float4 v = ((const float4 *)in)[threadIdx.x]; // expect: misaligned
    out[threadIdx.x] = v.x + v.y + v.z + v.w;
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 64 * sizeof(float));
    cudaMalloc(&out, 8 * sizeof(float));
    cudaMemset(in, 0, 64 * sizeof(float));
    sumFours<<<1, 8>>>(in + 1, out);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
