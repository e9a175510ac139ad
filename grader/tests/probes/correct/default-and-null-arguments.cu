// Launch arguments follow call rules: defaults, NULL, 0, conversions and overloads.
#include <stdio.h>

__global__ void fill(float *out, const float *extra, float value = 1.5f, int step = 2) {
    out[threadIdx.x] += value + step * threadIdx.x + (extra ? extra[threadIdx.x] : 0);
}
__global__ void show(const float *p) { printf("floats %g %g\n", p[0], p[3]); }
__global__ void show(long n) { printf("long %ld\n", n); }

int main() {
    float *a, *b;
    int calls = 0;
    cudaMalloc(&a, 16); cudaMemset(a, 0, 16);
    cudaMalloc(&b, 16); cudaMemset(b, 0, 16);
    fill<<<1, 4>>>(a, NULL);
    fill<<<1, 4, 0, 0>>>(a, 0, 3);
    fill<<<1, 4, 0, NULL>>>(a, nullptr, 0.25, ++calls);
    fill<<<1, 4>>>(b, a);
    show<<<1, 1>>>(b);
    cudaDeviceSynchronize();
    show<<<1, 1>>>(calls);
    cudaDeviceSynchronize();
    return 0;
}
