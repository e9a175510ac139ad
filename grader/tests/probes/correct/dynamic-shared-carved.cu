// One dynamic shared buffer carved into doubles, ints and chars, used to its last byte.
#include <cstdio>

__global__ void carve(double *out) {
    extern __shared__ double pool[];
    int *ints = (int *)&pool[blockDim.x];
    char *chars = (char *)&ints[blockDim.x];
    int t = threadIdx.x, m = blockDim.x - 1 - t;
    pool[t] = t * 0.5;
    ints[t] = t * 100;
    chars[t] = t % 3;
    __syncthreads();
    out[t] = pool[m] + ints[m] + chars[m];
}

int main() {
    const int n = 45;
    double h[n], *d;
    cudaMalloc(&d, sizeof h);
    carve<<<1, n, n * (sizeof(double) + sizeof(int) + 1)>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%.1f %.1f %.1f\n", h[0], h[21], h[n - 1]);
    return 0;
}
