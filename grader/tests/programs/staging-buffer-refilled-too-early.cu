// expect: race|host-misuse
// The host refills its pinned staging buffer while the previous asynchronous upload may still be reading it.
#include <cstdio>

__global__ void accumulate(const int *batch, int *total) { atomicAdd(total, batch[threadIdx.x]); }

int main() {
    const int n = 128;
    int *staging, *d_batch, *d_total, total;
    cudaMallocHost(&staging, n * sizeof(int));
    cudaMalloc(&d_batch, n * sizeof(int));
    cudaMalloc(&d_total, sizeof(int));
    cudaStream_t s;
    cudaStreamCreate(&s);
    cudaEvent_t copied;
    cudaEventCreate(&copied);
    cudaMemsetAsync(d_total, 0, sizeof(int), s);
    for (int batch = 1; batch <= 4; batch++) {
#ifdef CORRECTED
        if (batch > 1) cudaEventSynchronize(copied);
        for (int i = 0; i < n; i++) staging[i] = batch;
#else
        for (int i = 0; i < n; i++) staging[i] = batch; // <- here
#endif
        cudaMemcpyAsync(d_batch, staging, n * sizeof(int), cudaMemcpyHostToDevice, s);
        cudaEventRecord(copied, s);
        accumulate<<<1, n, 0, s>>>(d_batch, d_total);
    }
    cudaMemcpy(&total, d_total, sizeof total, cudaMemcpyDeviceToHost);
    printf("%d\n", total);
    cudaEventDestroy(copied); cudaStreamDestroy(s);
    cudaFree(d_batch); cudaFree(d_total); cudaFreeHost(staging);
}
