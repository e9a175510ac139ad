// expect: compile-error
// The launch names the CPU version of the function instead of the kernel.
#include <cstdio>

template <typename T> void scaleCpu(T *v, int n, T by) {
    for (int i = 0; i < n; i++) v[i] *= by;
}
template <typename T> __global__ void scaleGpu(T *v, int n, T by) {
    if ((int)threadIdx.x < n) v[threadIdx.x] *= by;
}

int main() {
    int h[5] = {1, 2, 3, 4, 5}, got[5], *d;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
#ifdef CORRECTED
    scaleGpu<int><<<1, 32>>>(d, 5, 7);
#else
    scaleCpu<int><<<1, 32>>>(d, 5, 7); // <- here
#endif
    cudaMemcpy(got, d, sizeof got, cudaMemcpyDeviceToHost);
    scaleCpu(h, 5, 7);
    printf("%d %d\n", h[4], got[4]);
    cudaFree(d);
}
