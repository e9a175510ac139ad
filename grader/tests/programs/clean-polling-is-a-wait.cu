// expect: clean
// The host polls an event before it reads one half of a pinned buffer, while the other half may still be in flight.
#include <cstdio>

__global__ void fill(short *v, short x) { v[threadIdx.x] = x; }

int main() {
    const int half = 101;
    short *d, *h;
    cudaMalloc(&d, 2 * half * sizeof(short));
    cudaMallocHost(&h, 2 * half * sizeof(short));
    cudaStream_t s[2];
    cudaEvent_t firstDone;
    cudaEventCreate(&firstDone);
    for (int k = 0; k < 2; k++) {
        cudaStreamCreateWithFlags(&s[k], cudaStreamNonBlocking);
        fill<<<1, half, 0, s[k]>>>(d + k * half, 7 + k);
        cudaMemcpyAsync(h + k * half, d + k * half, half * sizeof(short), cudaMemcpyDeviceToHost, s[k]);
    }
    cudaEventRecord(firstDone, s[0]);
    while (cudaEventQuery(firstDone) == cudaErrorNotReady) {}
    printf("%d\n", h[half - 1]);
    while (cudaStreamQuery(s[1]) == cudaErrorNotReady) {}
    printf("%d\n", h[half]);
    cudaEventDestroy(firstDone);
    for (auto x : s) cudaStreamDestroy(x);
    cudaFree(d);
    cudaFreeHost(h);
}
