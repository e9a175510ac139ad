// Pointers one past global, shared and local arrays are formed and indexed backwards, never read.
#include <cstdio>

__device__ int sum(const int *begin, const int *end) {
    int s = 0;
    while (begin < end) s += *begin++;
    return s;
}

__global__ void ranges(const int *begin, const int *end) {
    __shared__ int s[8];
    int t = threadIdx.x, local[3] = {t, 10, 100};
    s[t] = end[-1 - t];
    __syncthreads();
    const int *stop = &s[8];
    if (t == 7) printf("%d %d %d %d\n", sum(begin, end), sum(s, stop), sum(local, local + 3), stop[-1]);
}

int main() {
    int h[128], *d;
    for (int i = 0; i < 128; i++) h[i] = i;
    cudaMalloc(&d, sizeof h);
    cudaMemcpy(d, h, sizeof h, cudaMemcpyHostToDevice);
    ranges<<<1, 8>>>(d, d + 128);
    cudaDeviceSynchronize();
    return 0;
}
