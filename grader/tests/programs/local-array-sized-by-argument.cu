// expect: compile-error
// A kernel sizes a local array with one of its arguments, which nvcc does not allow in device code.
#include <cstdio>
#define MAX_WINDOW 9

__global__ void windowSpan(int *out, int width) {
#ifdef CORRECTED
    int window[MAX_WINDOW];
#else
    int window[width]; // <- here
#endif
    for (int k = 0; k < width; k++) window[k] = (threadIdx.x + k) * (threadIdx.x + k);
    out[threadIdx.x] = window[width - 1] - window[0];
}

int main() {
    int *d, h[24];
    cudaMalloc(&d, sizeof h);
    windowSpan<<<1, 24>>>(d, 5);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[0], h[23]);
    cudaFree(d);
}
