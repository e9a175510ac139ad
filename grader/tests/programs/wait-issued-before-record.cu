// expect: race|host-misuse
// The consumer waits on the event before it has been recorded, and such a wait does nothing.
#include <cstdio>

__global__ void produce(int *a) { a[threadIdx.x] = threadIdx.x; }
__global__ void consume(const int *a, int *b) { b[threadIdx.x] = a[255 - threadIdx.x]; }

int main() {
    int *a, *b, h[256];
    cudaMalloc(&a, sizeof h);
    cudaMalloc(&b, sizeof h);
    cudaStream_t producer, consumer;
    cudaStreamCreate(&producer);
    cudaStreamCreate(&consumer);
    cudaEvent_t ready;
    cudaEventCreate(&ready);
    produce<<<1, 256, 0, producer>>>(a);
#ifdef CORRECTED
    cudaEventRecord(ready, producer);
    cudaStreamWaitEvent(consumer, ready, 0);
#else
    cudaStreamWaitEvent(consumer, ready, 0); // <- here
    cudaEventRecord(ready, producer);
#endif
    consume<<<1, 256, 0, consumer>>>(a, b); // <- here
    cudaMemcpy(h, b, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[0], h[255]);
    cudaEventDestroy(ready);
    cudaStreamDestroy(producer); cudaStreamDestroy(consumer);
    cudaFree(a); cudaFree(b);
}
