// Each thread sorts its own partly filled local array, through pointers and references.
#include <cstdio>

__device__ void order(int &a, int &b) {
    if (a > b) { int t = a; a = b; b = t; }
}

__global__ void median(int *out, int n) {
    int window[5], used = 0, i = threadIdx.x;
    for (int j = i - 2; j <= i + 2; j++)
        if (j >= 0 && j < n) window[used++] = j * 29 % 17;
    for (int pass = 1; pass < used; pass++)
        for (int *p = window; p + pass < window + used; p++) order(p[0], p[1]);
    out[i] = window[used / 2];
}

int main() {
    int h[12], *d;
    cudaMalloc(&d, sizeof h);
    median<<<1, 12>>>(d, 12);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int v : h) printf("%d ", v);
    puts("");
    return 0;
}
