// expect: clean
// One event is recorded twice to order three streams in a chain, and the host waits only for the last stream.
#include <cstdio>

__global__ void put(int *v) { v[threadIdx.x] = threadIdx.x; }
__global__ void triple(int *v) { v[threadIdx.x] *= 3; }

int main() {
    int *d, *h;
    cudaMalloc(&d, 64 * sizeof(int));
    cudaMallocHost(&h, 64 * sizeof(int));
    cudaStream_t s[3];
    for (auto &x : s) cudaStreamCreateWithFlags(&x, cudaStreamNonBlocking);
    cudaEvent_t baton;
    cudaEventCreateWithFlags(&baton, cudaEventDisableTiming);
    put<<<1, 64, 0, s[0]>>>(d);
    cudaEventRecord(baton, s[0]);
    cudaStreamWaitEvent(s[1], baton, 0);
    cudaEventRecord(baton, s[1]);
    cudaStreamWaitEvent(s[2], baton, 0);
    cudaEventDestroy(baton);
    triple<<<1, 64, 0, s[2]>>>(d);
    cudaMemcpyAsync(h, d, 64 * sizeof(int), cudaMemcpyDeviceToHost, s[2]);
    cudaStreamSynchronize(s[2]);
    printf("%d\n", h[63]);
    for (auto x : s) cudaStreamDestroy(x);
    cudaFree(d);
    cudaFreeHost(h);
}
