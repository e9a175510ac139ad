// expect: remark|host-misuse
// A kernel prints a float with %d.
#include <cstdio>

__global__ void showMean(const float *v, int n) {
    float sum = 0;
    for (int i = 0; i < n; i++) sum += v[i];
#ifdef CORRECTED
    printf("mean of %2d values: %.2f (100%%)\n", n, sum / n);
#else
    printf("mean of %d values: %d (100%%)\n", n, sum / n); // <- here
#endif
}

int main() {
    const float h[4] = {1, 2, 3, 4};
    float *d;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    showMean<<<1, 1>>>(d, 4);
    cudaDeviceSynchronize();
    cudaFree(d);
}
