// expect: out-of-bounds
// The program was changed to double, but the allocation still uses sizeof(float).
#include <cstdio>
typedef double real;
#define STEPS 600

template <typename T> __global__ void linspace(T *out, T from, T step, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = from + step * i;
}

int main() {
    real *d_t, t[STEPS];
#ifdef CORRECTED
    cudaMalloc((void **)&d_t, STEPS * sizeof(real));
#else
    cudaMalloc((void **)&d_t, STEPS * sizeof(float)); // <- here
#endif
    linspace<real><<<(STEPS + 127) / 128, 128>>>(d_t, 1.0, 0.25, STEPS);
    cudaMemcpy(t, d_t, sizeof t, cudaMemcpyDeviceToHost);
    printf("%.2f %.2f\n", t[0], t[STEPS - 1]);
    cudaFree(d_t);
    return 0;
}
