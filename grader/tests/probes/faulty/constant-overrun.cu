// A loop with <= reads one weight past a __constant__ array.
#include <cstdio>

__constant__ float mask[5];

__global__ void weigh(float *out, int taps) {
    float sum = 0;
    for (int k = 0; k <= taps; k++)
        sum += mask[k] * threadIdx.x; // expect: out-of-bounds
    out[threadIdx.x] = sum;
}

int main() {
    float h[5] = {1, 4, 6, 4, 1}, *d;
    cudaMemcpyToSymbol(mask, h, sizeof h);
    cudaMalloc(&d, 16 * sizeof(float));
    weigh<<<1, 16>>>(d, 5);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
