// The input is allocated but never copied to the device.
#include <stdio.h>

__global__ void square(const float *in, float *out) {
    float x = in[threadIdx.x]; // expect: uninitialized-read
    out[threadIdx.x] = x * x;
}

int main() {
    float *d_in, *d_out;
    cudaMalloc(&d_in, 64 * sizeof(float));
    cudaMalloc(&d_out, 64 * sizeof(float));
    square<<<1, 64>>>(d_in, d_out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
