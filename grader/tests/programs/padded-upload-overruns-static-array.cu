// expect: host-misuse|out-of-bounds
// The device buffer is padded to whole blocks, and the padded size is also used to read the unpadded static array.
#include <cstdio>
#define N 1000
static int scores[N];

__global__ void highest(const int *v, int *best) { atomicMax(best, v[blockIdx.x * blockDim.x + threadIdx.x]); }

int main() {
    for (int i = 0; i < N; i++) scores[i] = i * 37 % 501;
    const int blocks = (N + 255) / 256, padded = blocks * 256;
    int *d_v, *d_best, best;
    cudaMalloc(&d_v, padded * sizeof(int));
    cudaMalloc(&d_best, sizeof(int));
    cudaMemset(d_v, 0, padded * sizeof(int));
    cudaMemset(d_best, 0, sizeof(int));
#ifdef CORRECTED
    cudaMemcpy(d_v, scores, N * sizeof(int), cudaMemcpyHostToDevice);
#else
    cudaMemcpy(d_v, scores, padded * sizeof(int), cudaMemcpyHostToDevice); // <- here
#endif
    highest<<<blocks, 256>>>(d_v, d_best);
    cudaMemcpy(&best, d_best, sizeof best, cudaMemcpyDeviceToHost);
    printf("best %d\n", best);
    cudaFree(d_v);
    cudaFree(d_best);
}
