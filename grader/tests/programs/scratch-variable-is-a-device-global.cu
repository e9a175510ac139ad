// expect: race
// The scratch variable is a device global, so all threads share what was meant to be private.
#include <stdio.h>
#include <stdlib.h>
__device__ int digitSum;

__global__ void sumDigits(int *out)
{
    int id = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef CORRECTED
    int digitSum = 0;
#else
    digitSum = 0; // <- here
#endif
    for (int v = id; v > 0; v /= 10)
        digitSum += v % 10; // <- here
    out[id] = digitSum; // <- here
}

int main(void)
{
    int h[200];
    int *d;
    cudaMalloc((void **)&d, sizeof(h));
    sumDigits<<<2, 100>>>(d);
    cudaMemcpy(h, d, sizeof(h), cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[57], h[199]);
    cudaFree(d);
    return 0;
}
