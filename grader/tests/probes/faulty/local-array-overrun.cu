// A thread's own array is read one past its end.
#include <cstdio>

__global__ void lookup(int *out, int n) {
    int powers[4];
    for (int k = 0; k < 4; k++) powers[k] = 1 << k;
    int v = powers[threadIdx.x % n + 1]; // expect: out-of-bounds
    out[threadIdx.x] = v;
}

int main() {
    int *d;
    cudaMalloc(&d, 8 * sizeof(int));
    lookup<<<1, 8>>>(d, 4);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
