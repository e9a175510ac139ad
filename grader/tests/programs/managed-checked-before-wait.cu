// expect: race|host-misuse
// The host checks managed memory straight after the launch, as if a launch waited for its kernel.
#include <cstdio>

__global__ void add(int n, const float *x, float *y) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x) y[i] += x[i];
}

int main() {
    int n = 1 << 12;
    float *x, *y;
    cudaMallocManaged(&x, n * sizeof(float));
    cudaMallocManaged(&y, n * sizeof(float));
    for (int i = 0; i < n; i++) { x[i] = 1.0f; y[i] = 2.0f; }
    add<<<4, 256>>>(n, x, y);
    int wrong = 0;
#ifdef CORRECTED
    cudaStreamSynchronize(0);
    for (int i = 0; i < n; i++) wrong += y[i] != 3.0f;
#else
    for (int i = 0; i < n; i++) wrong += y[i] != 3.0f; // <- here
#endif
    printf("%d wrong\n", wrong);
    cudaFree(x);
    cudaFree(y);
    return wrong != 0;
}
