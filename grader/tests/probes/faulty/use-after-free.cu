// A kernel reads a buffer that was freed before the launch.
#include <cstdio>

__global__ void copy(const int *from, int *to) {
    int v = from[threadIdx.x]; // expect: out-of-bounds
    to[threadIdx.x] = v;
}

int main() {
    int *a, *b;
    cudaMalloc(&a, 32 * sizeof(int));
    cudaMalloc(&b, 32 * sizeof(int));
    cudaMemset(a, 0, 32 * sizeof(int));
    cudaFree(a);
    copy<<<1, 32>>>(a, b);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
