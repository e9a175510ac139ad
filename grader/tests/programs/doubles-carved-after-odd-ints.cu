// expect: misaligned
// One allocation is carved into an odd number of ints followed by doubles, which leaves the doubles misaligned.
#include <cstdio>

__global__ void fillRecords(int *ids, double *prices) {
    ids[threadIdx.x] = 1000 + threadIdx.x;
    prices[threadIdx.x] = 0.5 * threadIdx.x; // <- here
}

int main() {
    const int n = 25;
#ifdef CORRECTED
    const size_t offset = (n * sizeof(int) + 7) / 8 * 8;
#else
    const size_t offset = n * sizeof(int); // <- here
#endif
    char *arena;
    cudaMalloc(&arena, offset + n * sizeof(double));
    fillRecords<<<1, n>>>((int *)arena, (double *)(arena + offset));
    int ids[n];
    double prices[n];
    cudaMemcpy(ids, arena, sizeof ids, cudaMemcpyDeviceToHost);
    cudaMemcpy(prices, arena + offset, sizeof prices, cudaMemcpyDeviceToHost);
    printf("%d %g\n", ids[n - 1], prices[n - 1]);
    cudaFree(arena);
}
