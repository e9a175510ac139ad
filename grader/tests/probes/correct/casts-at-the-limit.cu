// Float casts that are clamped first, or that just fit once the fraction is dropped.
#include <stdio.h>

__global__ void brighten(unsigned char *out, float gain) {
    float v = (threadIdx.x - 2.0f) * gain;
    out[threadIdx.x] = (unsigned char)fminf(fmaxf(v, 0.0f), 255.0f);
}

__global__ void edges(float nearly256, float nearlyMinus1, float lowest, double highest) {
    printf("%d %d %u\n", (unsigned char)nearly256, (unsigned char)nearlyMinus1, (unsigned)nearlyMinus1);
    printf("%d %d %d\n", (int)lowest, (int)highest, (unsigned char)(int)(nearly256 * 2));
}

int main() {
    unsigned char h[8], *d;
    cudaMalloc(&d, 8);
    brighten<<<1, 8>>>(d, 70.5f);
    edges<<<1, 1>>>(255.9f, -0.9f, -2147483648.f, 2147483647.9);
    cudaMemcpy(h, d, 8, cudaMemcpyDeviceToHost);
    cudaDeviceSynchronize();
    for (int i = 0; i < 8; i++) printf("%d ", h[i]);
    printf("\n");
    return 0;
}
