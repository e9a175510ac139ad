// expect: arithmetic
// The square is computed in int and overflows before it is stored in a long long.
#include <cstdio>
#include <vector>

__global__ void squares(long long *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
#ifdef CORRECTED
    out[i] = (long long)i * i;
#else
    out[i] = i * i; // <- here
#endif
}

int main() {
    const int n = 50000;
    std::vector<long long> h(n);
    long long *d;
    cudaMalloc(&d, n * sizeof *d);
    squares<<<(n + 511) / 512, 512>>>(d, n);
    cudaMemcpy(h.data(), d, n * sizeof *d, cudaMemcpyDeviceToHost);
    printf("%lld\n", h[n - 1]);
    cudaFree(d);
}
