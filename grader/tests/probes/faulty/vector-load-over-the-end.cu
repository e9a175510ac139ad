// The last float4 load starts inside the array and ends outside it.
#include <cstdio>

__global__ void sumFours(const float *in, float *out, int n) {
    int i = threadIdx.x;
    if (4 * i >= n) return;
    float4 v = reinterpret_cast<const float4 *>(in)[i]; // expect: out-of-bounds
    out[i] = v.x + v.y + v.z + v.w;
}

int main() {
    float *in, *out;
    cudaMalloc(&in, 30 * sizeof(float));
    cudaMalloc(&out, 8 * sizeof(float));
    cudaMemset(in, 0, 30 * sizeof(float));
    sumFours<<<1, 32>>>(in, out, 30);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
