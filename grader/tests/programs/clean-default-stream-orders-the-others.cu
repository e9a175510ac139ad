// expect: clean
// A launch in the default stream orders two blocking streams, and a blocking copy completes the timing events.
#include <cstdio>

__global__ void add(int *v, int x) { v[threadIdx.x] += x; }

int main() {
    int *d, h[96];
    cudaMalloc(&d, sizeof h);
    cudaStream_t a, b;
    cudaStreamCreate(&a);
    cudaStreamCreate(&b);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaMemset(d, 0, sizeof h);
    cudaEventRecord(start, a);
    add<<<1, 96, 0, a>>>(d, 1);
    add<<<1, 96>>>(d, 10);
    add<<<1, 96, 0, b>>>(d, 100);
    cudaEventRecord(stop, b);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    float ms;
    cudaError_t status = cudaEventElapsedTime(&ms, start, stop);
    printf("%d %s\n", h[95], status == cudaSuccess ? "timed" : "not timed");
    cudaEventDestroy(start); cudaEventDestroy(stop);
    cudaStreamDestroy(a); cudaStreamDestroy(b);
    cudaFree(d);
}
