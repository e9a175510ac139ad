// expect: race
// The kernel uses __syncthreads as though it waited for the other blocks too.
#include <stdio.h>
#include <stdlib.h>
#define N 512

__global__ void produce(int *tmp)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tmp[i] = 2 * i;
}

__global__ void mirror(int *tmp, int *out, bool produceFirst)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (produceFirst) tmp[i] = 2 * i; // <- here
    __syncthreads(); // <- here
    out[i] = tmp[N - 1 - i]; // <- here
}

int main(void)
{
    int h[N], *tmp, *out;
    cudaMalloc((void **)&tmp, sizeof(h));
    cudaMalloc((void **)&out, sizeof(h));
    cudaMemset(tmp, 0, sizeof(h));
#ifdef CORRECTED
    produce<<<4, N / 4>>>(tmp);
    mirror<<<4, N / 4>>>(tmp, out, false);
#else
    mirror<<<4, N / 4>>>(tmp, out, true); // <- here
#endif
    cudaMemcpy(h, out, sizeof(h), cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[0], h[N - 1]);
    cudaFree(tmp); cudaFree(out);
    return 0;
}
