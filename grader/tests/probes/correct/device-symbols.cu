// __device__ data starts as zero or as its initialiser, and is reached by the symbol calls.
#include <cstdio>

__device__ int primes[4] = {2, 3, 5, 7};
__device__ int totals[4];

__global__ void accumulate() { totals[threadIdx.x] += primes[threadIdx.x]; }
__global__ void negate(int *p) { p[threadIdx.x] = -p[threadIdx.x]; }

int main() {
    int h[4], last, *p;
    size_t size;
    accumulate<<<1, 4>>>();
    accumulate<<<1, 4>>>();
    cudaGetSymbolAddress((void **)&p, totals);
    cudaGetSymbolSize(&size, totals);
    negate<<<1, 2>>>(p + 1);
    cudaMemcpyFromSymbol(h, totals, sizeof h);
    cudaMemcpyFromSymbol(&last, primes, sizeof last, 3 * sizeof(int));
    printf("%d %d %d %d\nsize %zu, last prime %d\n", h[0], h[1], h[2], h[3], size, last);
    return 0;
}
