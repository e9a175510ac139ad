// expect: uninitialized-read|barrier-divergence
// The last warp's sum adds values shuffled from lanes that are outside the mask because they are past the end of the data.
#include <cstdio>

__global__ void sumIndices(int n, int *total) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x % 32;
    unsigned mask = __ballot_sync(0xffffffffu, i < n);
    if (i >= n) return;
    int v = i;
    for (int step = 16; step >= 1; step >>= 1) {
#ifdef CORRECTED
        int other = __shfl_down_sync(mask, v, step);
        if (lane + step < 32 && i + step < n) v += other;
#else
        v += __shfl_down_sync(mask, v, step); // <- here
#endif
    }
    if (lane == 0) atomicAdd(total, v);
}

int main() {
    const int n = 107;
    int *d, total = 0;
    cudaMalloc(&d, sizeof total);
    cudaMemcpy(d, &total, sizeof total, cudaMemcpyHostToDevice);
    sumIndices<<<2, 64>>>(n, d);
    cudaMemcpy(&total, d, sizeof total, cudaMemcpyDeviceToHost);
    cudaFree(d);
    printf("%d\n", total);
    return total == n * (n - 1) / 2 ? 0 : 1;
}
