// expect: remark
// The keys and the weights are declared as two extern shared arrays, which are the same memory.
#include <cstdio>

__global__ void weighted(int *out) {
    extern __shared__ int keys[]; // <- here
#ifdef CORRECTED
    int *weights = keys + blockDim.x;
#else
    extern __shared__ int weights[]; // <- here
#endif
    int t = threadIdx.x, next = (t + 1) % blockDim.x;
    keys[t] = t;
    weights[t] = 10;
    __syncthreads();
    out[t] = keys[next] * weights[next];
}

int main() {
    const int n = 48;
    int *d, h[n];
    cudaMalloc(&d, sizeof h);
    weighted<<<1, n, 2 * n * sizeof(int)>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[0], h[n - 2]);
    cudaFree(d);
}
