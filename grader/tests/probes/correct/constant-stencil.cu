// A stencil with a halo and __constant__ weights, one of them replaced at an offset.
#include <stdio.h>
#define R 2
#define B 32
__constant__ int weights[2 * R + 1];
__constant__ int bias = 7;

__global__ void stencil(const int *in, int *out, int n) {
    __shared__ int buf[B + 2 * R];
    int g = blockIdx.x * B + threadIdx.x, l = threadIdx.x + R;
    buf[l] = in[g];
    if (threadIdx.x < R) {
        buf[l - R] = g >= R ? in[g - R] : 0;
        buf[l + B] = g + B < n ? in[g + B] : 0;
    }
    __syncthreads();
    int s = bias;
    for (int k = -R; k <= R; k++) s += weights[k + R] * buf[l + k];
    out[g] = s;
}

int main() {
    int w[] = {1, 2, 3, 4, 5}, centre = 10, h[96], *in, *out;
    for (int i = 0; i < 96; i++) h[i] = i;
    cudaMemcpyToSymbol(weights, w, sizeof w);
    cudaMemcpyToSymbol(weights, &centre, sizeof(int), R * sizeof(int), cudaMemcpyHostToDevice);
    cudaMalloc(&in, sizeof h);
    cudaMalloc(&out, sizeof h);
    cudaMemcpy(in, h, sizeof h, cudaMemcpyHostToDevice);
    stencil<<<3, B>>>(in, out, 96);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d\n", h[0], h[31], h[32], h[95]);
    return 0;
}
