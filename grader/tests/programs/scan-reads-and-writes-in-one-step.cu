// expect: race
// Each round of the scan reads a neighbour's element in the same step in which the neighbour updates it.
#include <cstdio>
#define N 128

__global__ void scan(int *out) {
    __shared__ int s[N];
    int t = threadIdx.x;
    s[t] = t + 1;
    for (int stride = 1; stride < N; stride *= 2) {
        __syncthreads();
#ifdef CORRECTED
        int left = t >= stride ? s[t - stride] : 0;
        __syncthreads();
        s[t] += left;
#else
        if (t >= stride) s[t] += s[t - stride]; // <- here
#endif
    }
    out[t] = s[t];
}

int main() {
    int *d, h[N];
    cudaMalloc(&d, sizeof h);
    scan<<<1, N>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d\n", h[N - 1]);
    cudaFree(d);
}
