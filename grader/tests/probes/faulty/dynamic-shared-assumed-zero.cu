// Dynamic shared memory is accumulated into as if it started at zero.
#include <cstdio>

__global__ void partials(float *out) {
    extern __shared__ float acc[];
    for (int k = 1; k <= 4; k++)
        acc[threadIdx.x] += k; // expect: uninitialized-read
    out[threadIdx.x] = acc[threadIdx.x];
}

int main() {
    float *d;
    cudaMalloc(&d, 32 * sizeof(float));
    partials<<<1, 32, 32 * sizeof(float)>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
