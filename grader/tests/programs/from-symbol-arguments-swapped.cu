// expect: driver-error|host-misuse
// The symbol is passed first to cudaMemcpyFromSymbol, where the destination belongs.
#include <stdio.h>
#include <stdlib.h>
__device__ unsigned int d_tally[2];

__global__ void classify(int limit)
{
    int n = blockIdx.x * blockDim.x + threadIdx.x + 2;
    int prime = 1;
    if (n > limit) return;
    for (int d = 2; d * d <= n; d++)
        if (n % d == 0) prime = 0;
    atomicAdd(&d_tally[prime], 1u);
}

int main(void)
{
    unsigned int tally[2] = {0, 0};
    cudaMemcpyToSymbol(d_tally, tally, sizeof(tally));
    classify<<<8, 128>>>(1000);
    cudaDeviceSynchronize();
#ifdef CORRECTED
    cudaMemcpyFromSymbol(tally, d_tally, sizeof(tally));
#else
    cudaMemcpyFromSymbol(d_tally, tally, sizeof(tally)); // <- here
#endif
    printf("%u primes, %u composites\n", tally[1], tally[0]);
    return 0;
}
