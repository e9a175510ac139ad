// Different threads and blocks write different bytes of the same word, which is no race.
#include <cstdio>

__global__ void channels(unsigned char *rgb) {
    __shared__ unsigned char s[33];
    s[threadIdx.x] = threadIdx.x * 5 + blockIdx.x;
    __syncthreads();
    rgb[3 * threadIdx.x + blockIdx.x] = s[32 - threadIdx.x];
}

int main() {
    unsigned char h[99], *d;
    cudaMalloc(&d, sizeof h);
    channels<<<3, 33>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d %d ... %d\n", h[0], h[1], h[2], h[3], h[98]);
    return 0;
}
