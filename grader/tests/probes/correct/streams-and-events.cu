// Two streams share a buffer, ordered by an event, with pinned memory at both ends.
#include <cstdio>

__global__ void affine(int *a, int mul, int add) { a[threadIdx.x] = a[threadIdx.x] * mul + add; }

int main() {
    const size_t bytes = 64 * sizeof(int);
    int *h, *d;
    float ms = -1;
    cudaStream_t first, second;
    cudaEvent_t start, ready, stop;
    cudaMallocHost(&h, bytes);
    cudaMalloc(&d, bytes);
    for (int i = 0; i < 64; i++) h[i] = i;
    cudaStreamCreate(&first);
    cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    cudaEventCreateWithFlags(&ready, cudaEventDisableTiming);
    cudaEventRecord(start, first);
    cudaMemcpyAsync(d, h, bytes, cudaMemcpyHostToDevice, first);
    affine<<<1, 64, 0, first>>>(d, 2, 1);
    cudaEventRecord(ready, first);
    cudaStreamWaitEvent(second, ready, 0);
    cudaMemsetAsync(d, 0, sizeof(int), second);
    affine<<<1, 64, 0, second>>>(d, 10, 5);
    cudaMemcpyAsync(h, d, bytes, cudaMemcpyDeviceToHost, second);
    cudaEventRecord(stop, second);
    cudaEventSynchronize(stop);
    cudaStreamSynchronize(second);
    cudaEventElapsedTime(&ms, start, stop);
    printf("%d %d %d\ntimed %d, done %d %d\n", h[0], h[1], h[63], ms >= 0, cudaEventQuery(stop), cudaStreamQuery(second));
    cudaEventDestroy(start); cudaEventDestroy(ready); cudaEventDestroy(stop);
    cudaStreamDestroy(first); cudaStreamDestroy(second);
    cudaFreeHost(h);
    cudaFree(d);
    return 0;
}
