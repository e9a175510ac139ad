// A brightened pixel is cast to a byte without being clamped.
#include <stdio.h>

__global__ void brighten(unsigned char *out, float gain) {
    float v = threadIdx.x * gain;
    out[threadIdx.x] = (unsigned char)v; // expect: arithmetic
}

int main() {
    unsigned char *d;
    cudaMalloc(&d, 256);
    brighten<<<1, 256>>>(d, 1.5f);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d);
    return 0;
}
