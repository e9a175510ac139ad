// Two parts of a warp exchange data among themselves, each under its own mask.
#include <cstdio>

__global__ void exchange(int *out) {
    __shared__ int s[32];
    int lane = threadIdx.x;
    if (lane < 12) {
        s[lane] = lane * 10;
        __syncwarp(0x00000fff);
        out[lane] = s[11 - lane];
    } else {
        s[lane] = -lane;
        __syncwarp(0xfffff000);
        out[lane] = s[43 - lane];
    }
}

int main() {
    int h[32], *d;
    cudaMalloc(&d, sizeof h);
    exchange<<<1, 32>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 32; i++) printf("%d%c", h[i], i % 16 == 15 ? '\n' : ' ');
    return 0;
}
