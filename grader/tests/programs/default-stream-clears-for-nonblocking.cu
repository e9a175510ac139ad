// expect: race
// The bins are cleared in the default stream, which a non-blocking stream does not wait for.
#include <cstdio>

__global__ void lastDigits(unsigned *bins, unsigned n) {
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) atomicAdd(&bins[i * i % 10], 1u);
}

int main() {
    unsigned *d_bins, bins[10];
    cudaMalloc(&d_bins, sizeof bins);
    cudaStream_t work;
#ifdef CORRECTED
    cudaStreamCreateWithFlags(&work, cudaStreamDefault);
#else
    cudaStreamCreateWithFlags(&work, cudaStreamNonBlocking); // <- here
#endif
    cudaMemsetAsync(d_bins, 0, sizeof bins); // <- here
    lastDigits<<<8, 128, 0, work>>>(d_bins, 1000); // <- here
    cudaStreamSynchronize(work);
    cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost);
    printf("%u %u %u\n", bins[0], bins[1], bins[2]);
    cudaStreamDestroy(work);
    cudaFree(d_bins);
}
