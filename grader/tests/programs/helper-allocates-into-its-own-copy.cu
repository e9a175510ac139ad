// expect: out-of-bounds|host-misuse
// The helper takes the pointer by value, so the caller's pointer is still null when the kernel gets it.
#include <cstdio>

#ifdef CORRECTED
void allocate(float *&p, int n) {
#else
void allocate(float *p, int n) { // <- here
#endif
    cudaMalloc((void **)&p, n * sizeof(float)); // <- here
}

__global__ void halves(float *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = 0.5f * i;
}

int main() {
    float *d = NULL, h[100] = {0};
    allocate(d, 100); // <- here
    halves<<<2, 64>>>(d, 100); // <- here
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%g\n", h[99]);
    cudaFree(d);
}
