// The launch passes the host's array in place of its device copy.
#include <stdio.h>
#include <stdlib.h>

__global__ void twice(const int *in, int *out) {
    int v = in[threadIdx.x]; // expect: out-of-bounds
    out[threadIdx.x] = 2 * v;
}

int main() {
    int *h_in = (int *)calloc(64, sizeof(int)), *d_in, *d_out;
    cudaMalloc(&d_in, 64 * sizeof(int));
    cudaMalloc(&d_out, 64 * sizeof(int));
    cudaMemcpy(d_in, h_in, 64 * sizeof(int), cudaMemcpyHostToDevice);
    twice<<<1, 64>>>(h_in, d_out);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    free(h_in);
    return 0;
}
