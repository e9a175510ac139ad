// expect: clean
// Pi is estimated with integer points from a hash whose unsigned arithmetic wraps on purpose.
#include <stdint.h>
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
#define BLOCKS 8
#define THREADS 64
#define TRIALS 50

__host__ __device__ uint64_t splitmix(uint64_t *state)
{
    uint64_t z = (*state += 0x9e3779b97f4a7c15ull);
    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ull;
    z = (z ^ (z >> 27)) * 0x94d049bb133111ebull;
    return z ^ (z >> 31);
}

__host__ __device__ int dart(uint64_t *state)
{
    uint64_t bits = splitmix(state);
    uint32_t x = bits & 0x7fff, y = bits >> 49;
    return x * x + y * y < (1u << 30);
}

__global__ void throwDarts(unsigned long long *hits)
{
    uint64_t state = blockIdx.x * blockDim.x + threadIdx.x;
    int inside = 0;
    for (int k = 0; k < TRIALS; k++) inside += __syncthreads_count(dart(&state));
    if (threadIdx.x == 0) atomicAdd(hits, (unsigned long long)inside);
}

int main(void)
{
    unsigned long long hits, expected = 0, *d_hits;
    cudaEvent_t start, stop;
    float ms;
    int t, k;
    gpuErrchk(cudaMalloc((void **)&d_hits, sizeof(*d_hits)));
    gpuErrchk(cudaMemset(d_hits, 0, sizeof(*d_hits)));
    cudaEventCreate(&start); cudaEventCreate(&stop);
    cudaEventRecord(start);
    throwDarts<<<BLOCKS, THREADS>>>(d_hits);
    cudaEventRecord(stop);
    for (t = 0; t < BLOCKS * THREADS; t++) {
        uint64_t state = t;
        for (k = 0; k < TRIALS; k++) expected += dart(&state);
    }
    gpuErrchk(cudaMemcpy(&hits, d_hits, sizeof(hits), cudaMemcpyDeviceToHost));
    gpuErrchk(cudaEventElapsedTime(&ms, start, stop));
    printf("%llu hits, %llu expected\n", hits, expected);
    cudaEventDestroy(start); cudaEventDestroy(stop);
    cudaFree(d_hits);
    return hits != expected;
}
