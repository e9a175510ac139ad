// expect: race
// The upload runs in a copy stream and the kernel in a compute stream, with nothing to order them.
#include <cstdio>

__global__ void square(int *v, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) v[i] *= v[i];
}

int main() {
    const int n = 1024;
    int *h, *d;
    cudaMallocHost(&h, n * sizeof(int));
    cudaMalloc(&d, n * sizeof(int));
    for (int i = 0; i < n; i++) h[i] = i;
    cudaStream_t copy, compute;
    cudaStreamCreate(&copy);
    cudaStreamCreate(&compute);
    cudaEvent_t uploaded;
    cudaEventCreateWithFlags(&uploaded, cudaEventDisableTiming);
    cudaMemcpyAsync(d, h, n * sizeof(int), cudaMemcpyHostToDevice, copy);
    cudaEventRecord(uploaded, copy);
#ifdef CORRECTED
    cudaStreamWaitEvent(compute, uploaded, 0);
    square<<<4, 256, 0, compute>>>(d, n);
#else
    square<<<4, 256, 0, compute>>>(d, n); // <- here
#endif
    cudaMemcpyAsync(h, d, n * sizeof(int), cudaMemcpyDeviceToHost, compute);
    cudaDeviceSynchronize();
    printf("%d\n", h[n - 1]);
    cudaEventDestroy(uploaded);
    cudaStreamDestroy(copy); cudaStreamDestroy(compute);
    cudaFree(d); cudaFreeHost(h);
}
