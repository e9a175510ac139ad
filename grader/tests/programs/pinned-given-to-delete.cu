// expect: host-misuse|crash
// The host array was changed from new to cudaHostAlloc, but it is still released with delete[].
#include <cstdio>
#include <numeric>

__global__ void negate(long long *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] = -v[i];
}

int main() {
    const int n = 777;
    const size_t bytes = n * sizeof(long long);
    long long *h, *d;
    cudaHostAlloc((void **)&h, bytes, cudaHostAllocDefault);
    std::iota(h, h + n, 1LL);
    cudaMalloc(&d, bytes);
    cudaMemcpy(d, h, bytes, cudaMemcpyHostToDevice);
    negate<<<7, 111>>>(d, n);
    cudaMemcpy(h, d, bytes, cudaMemcpyDeviceToHost);
    printf("%lld\n", std::accumulate(h, h + n, 0LL));
    cudaFree(d);
#ifdef CORRECTED
    cudaFreeHost(h);
#else
    delete[] h; // <- here
#endif
}
