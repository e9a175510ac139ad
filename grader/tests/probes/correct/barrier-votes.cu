// __syncthreads_count, _and and _or vote across a block and order its memory too.
#include <cstdio>

__global__ void vote(int *out) {
    __shared__ int s[100];
    int t = threadIdx.x;
    s[t] = t * t;
    int thirds = __syncthreads_count(t % 3 == 0);
    int seen = s[99 - t];
    int all = __syncthreads_and(seen >= 0), notAll = __syncthreads_and(t != 70);
    s[t] = 0;
    int any = __syncthreads_or(seen == 81), none = __syncthreads_or(seen == 2);
    if (t == 99) {
        out[0] = thirds;
        out[1] = all != 0; out[2] = notAll != 0;
        out[3] = any != 0; out[4] = none != 0;
    }
}

int main() {
    int h[5], *d;
    cudaMalloc(&d, sizeof h);
    vote<<<1, 100>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("count %d\nand %d %d\nor %d %d\n", h[0], h[1], h[2], h[3], h[4]);
    return 0;
}
