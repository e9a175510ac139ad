// expect: host-misuse|out-of-bounds
// Parentheses after new make one int instead of an array, so the download overruns the heap.
#include <cstdio>

__global__ void triangular(int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) out[i] = i * (i + 1) / 2;
}

int *compute(int n) {
#ifdef CORRECTED
    int *result = new int[n];
#else
    int *result = new int(n); // <- here
#endif
    int *d;
    cudaMalloc(&d, n * sizeof(int));
    triangular<<<(n + 63) / 64, 64>>>(d, n);
    cudaMemcpy(result, d, n * sizeof(int), cudaMemcpyDeviceToHost); // <- here
    cudaFree(d);
    return result;
}

int main() {
    int *t = compute(300);
    printf("%d %d\n", t[10], t[299]);
    delete[] t;
}
