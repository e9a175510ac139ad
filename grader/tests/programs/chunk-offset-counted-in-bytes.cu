// expect: out-of-bounds|driver-error|host-misuse
// The offset of each chunk is counted in bytes but added to a float pointer.
#include <stdio.h>
#include <stdlib.h>
#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line)
{
    if (code != cudaSuccess) {
        fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line);
        exit(code);
    }
}
#define CHUNKS 4
#define LEN 256

__global__ void halve(float *x) { x[threadIdx.x] *= 0.5f; }

int main(void)
{
    float *h, *d;
    size_t chunkBytes = LEN * sizeof(float);
    cudaStream_t s[CHUNKS];
    int i;
    gpuErrchk(cudaMallocHost((void **)&h, CHUNKS * chunkBytes));
    gpuErrchk(cudaMalloc((void **)&d, CHUNKS * chunkBytes));
    for (i = 0; i < CHUNKS * LEN; i++) h[i] = 2.0f * i;
    for (i = 0; i < CHUNKS; i++) {
#ifdef CORRECTED
        size_t offset = i * LEN;
#else
        size_t offset = i * chunkBytes; // <- here
#endif
        gpuErrchk(cudaStreamCreate(&s[i]));
        gpuErrchk(cudaMemcpyAsync(d + offset, h + offset, chunkBytes, cudaMemcpyHostToDevice, s[i])); // <- here
        halve<<<1, LEN, 0, s[i]>>>(d + offset);
        gpuErrchk(cudaMemcpyAsync(h + offset, d + offset, chunkBytes, cudaMemcpyDeviceToHost, s[i]));
    }
    gpuErrchk(cudaDeviceSynchronize());
    printf("%.0f\n", h[CHUNKS * LEN - 1]);
    for (i = 0; i < CHUNKS; i++) cudaStreamDestroy(s[i]);
    cudaFreeHost(h); cudaFree(d);
    return 0;
}
