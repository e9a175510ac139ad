// A forward difference reads one element past its input.
#include <cstdio>

__global__ void difference(const float *in, float *out, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float next = in[i + 1]; // expect: out-of-bounds
    out[i] = next - in[i];
}

int main()
{
    float *in, *out;
    cudaMalloc(&in, 100 * sizeof(float));
    cudaMalloc(&out, 100 * sizeof(float));
    cudaMemset(in, 0, 100 * sizeof(float));
    difference<<<2, 64>>>(in, out, 100);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
