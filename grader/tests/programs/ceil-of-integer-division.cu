// expect: driver-error
// The division is done in integers before ceil sees it, so a small input gets a grid of no blocks.
#include <cstdio>
#include <cmath>

__global__ void toFahrenheit(float *t, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) t[i] = t[i] * 9 / 5 + 32;
}

void convert(float *t, int n) {
    float *d;
    cudaMalloc(&d, n * sizeof(float));
    cudaMemcpy(d, t, n * sizeof(float), cudaMemcpyHostToDevice);
#ifdef CORRECTED
    toFahrenheit<<<(int)ceil(n / 256.0), 256>>>(d, n);
#else
    toFahrenheit<<<(int)ceil(n / 256), 256>>>(d, n); // <- here
#endif
    cudaMemcpy(t, d, n * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(d);
}

int main() {
    float t[] = {-40, 0, 25, 100};
    convert(t, 4);
    printf("%g %g %g %g\n", t[0], t[1], t[2], t[3]);
}
