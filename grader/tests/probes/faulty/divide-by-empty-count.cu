// An integer mean divides by the size of a group that is empty.
#include <cstdio>

__global__ void means(const int *counts, int *out) {
    int count = counts[threadIdx.x];
    out[threadIdx.x] = 600 / count; // expect: arithmetic
}

int main() {
    int h[4] = {3, 5, 0, 2}, *counts, *out;
    cudaMalloc(&counts, sizeof h);
    cudaMalloc(&out, sizeof h);
    cudaMemcpy(counts, h, sizeof h, cudaMemcpyHostToDevice);
    means<<<1, 4>>>(counts, out);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
