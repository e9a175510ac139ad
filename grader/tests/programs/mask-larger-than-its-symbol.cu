// expect: driver-error|host-misuse|out-of-bounds
// The constant array is declared with the mask's width, but the whole square mask is copied to it.
#include <cstdio>
#include <vector>
#define MASK_WIDTH 5

#ifdef CORRECTED
__constant__ float mask[MASK_WIDTH * MASK_WIDTH];
#else
__constant__ float mask[MASK_WIDTH]; // <- here
#endif

__global__ void weight(float *out, int cells) {
    float s = 0;
    for (int i = 0; i < cells; i++) s += mask[i];
    *out = s;
}

int main() {
    std::vector<float> m(MASK_WIDTH * MASK_WIDTH, 0.5f);
    cudaMemcpyToSymbol(mask, m.data(), m.size() * sizeof(float)); // <- here
    float *d, total = 0;
    cudaMalloc(&d, sizeof total);
    weight<<<1, 1>>>(d, (int)m.size());
    cudaMemcpy(&total, d, sizeof total, cudaMemcpyDeviceToHost);
    printf("%g\n", total);
    cudaFree(d);
}
