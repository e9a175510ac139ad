// expect: race|host-misuse
// The host sums each chunk of pinned memory without waiting for the stream that downloads it.
#include <cstdio>
#define CHUNK 500
#define STREAMS 3

__global__ void number(int *v, int first) { v[threadIdx.x] = first + threadIdx.x; }

int main() {
    int *h, *d;
    cudaMallocHost(&h, STREAMS * CHUNK * sizeof(int));
    cudaMalloc(&d, STREAMS * CHUNK * sizeof(int));
    cudaStream_t s[STREAMS];
    for (int k = 0; k < STREAMS; k++) {
        cudaStreamCreate(&s[k]);
        number<<<1, CHUNK, 0, s[k]>>>(d + k * CHUNK, k * CHUNK);
        cudaMemcpyAsync(h + k * CHUNK, d + k * CHUNK, CHUNK * sizeof(int), cudaMemcpyDeviceToHost, s[k]);
    }
    long sum = 0;
    for (int k = 0; k < STREAMS; k++) {
#ifdef CORRECTED
        cudaStreamSynchronize(s[k]);
        for (int i = 0; i < CHUNK; i++) sum += h[k * CHUNK + i];
#else
        for (int i = 0; i < CHUNK; i++) sum += h[k * CHUNK + i]; // <- here
#endif
    }
    printf("%ld\n", sum);
    cudaDeviceSynchronize();
    for (cudaStream_t stream : s) cudaStreamDestroy(stream);
    cudaFree(d);
    cudaFreeHost(h);
}
