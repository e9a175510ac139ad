// Assertions that hold, one that is never reached, and a clock that does not run backwards.
#include <cassert>
#include <cstdio>

__global__ void timed(int *out, int n) {
    assert(out != nullptr && blockDim.x == n);
    if (n < 0) assert(0);
    long long start = clock64();
    int sum = 0;
    for (int k = 0; k <= threadIdx.x; k++) sum += k;
    long long stop = clock64();
    assert(sum == threadIdx.x * (threadIdx.x + 1) / 2);
    out[threadIdx.x] = stop >= start ? sum : -1;
}

int main() {
    int h[40], *d;
    cudaMalloc(&d, sizeof h);
    timed<<<1, 40>>>(d, 40);
    printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[10], h[39]);
    return 0;
}
