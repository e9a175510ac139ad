// expect: driver-error|host-misuse
// The pointer to the latest generation is freed although it only names one of two buffers that are already freed.
#include <stdio.h>
#include <stdlib.h>
#define CELLS 96

__global__ void rule90(const char *cur, char *next)
{
    int i = threadIdx.x;
    next[i] = cur[(i + CELLS - 1) % CELLS] ^ cur[(i + 1) % CELLS];
}

int main(void)
{
    char h[CELLS] = {0}, *d_even, *d_odd, *d_latest = NULL;
    int t, alive = 0;
    h[CELLS / 2] = 1;
    cudaMalloc((void **)&d_even, CELLS);
    cudaMalloc((void **)&d_odd, CELLS);
    cudaMemcpy(d_even, h, CELLS, cudaMemcpyHostToDevice);
    for (t = 0; t < 15; t++) {
        d_latest = t % 2 ? d_even : d_odd;
        rule90<<<1, CELLS>>>(t % 2 ? d_odd : d_even, d_latest);
    }
    cudaMemcpy(h, d_latest, CELLS, cudaMemcpyDeviceToHost);
    for (t = 0; t < CELLS; t++) alive += h[t];
    printf("%d alive\n", alive);
    cudaFree(d_even);
    cudaFree(d_odd);
#ifdef CORRECTED
    d_latest = NULL;
#else
    cudaFree(d_latest); // <- here
#endif
    return 0;
}
