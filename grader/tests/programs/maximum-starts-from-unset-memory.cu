// expect: uninitialized-read
// The word that atomicMax works on is never given a starting value.
#include <stdio.h>
#include <stdlib.h>
__device__ int collatz(int n)
{
    int steps = 0;
    while (n != 1 && steps < 500) { n = n % 2 ? 3 * n + 1 : n / 2; steps++; }
    return steps;
}

__global__ void longest(int *best)
{
    atomicMax(best, collatz(blockIdx.x * blockDim.x + threadIdx.x + 1)); // <- here
}

int main(void)
{
    int best = 0;
    int *d_best;
#ifdef CORRECTED
    cudaMalloc((void **)&d_best, sizeof(int));
    cudaMemcpy(d_best, &best, sizeof(int), cudaMemcpyHostToDevice);
#else
    cudaMalloc((void **)&d_best, sizeof(int)); // <- here
#endif
    longest<<<4, 64>>>(d_best);
    cudaMemcpy(&best, d_best, sizeof(int), cudaMemcpyDeviceToHost);
    printf("%d steps\n", best);
    cudaFree(d_best);
    return 0;
}
