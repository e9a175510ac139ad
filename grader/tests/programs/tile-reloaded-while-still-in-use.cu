// expect: race
// The loop lacks its second barrier, so fast threads overwrite the tile that slow threads still read.
#include <stdio.h>
#include <stdlib.h>
#define TILE 64
#define N 256

__global__ void rankOf(const int *keys, int *rank)
{
    __shared__ int tile[TILE];
    int i = blockIdx.x * TILE + threadIdx.x, mine = keys[i], smaller = 0;
    for (int base = 0; base < N; base += TILE) {
        tile[threadIdx.x] = keys[base + threadIdx.x]; // <- here
        __syncthreads();
#ifdef CORRECTED
        for (int k = 0; k < TILE; k++) smaller += tile[k] < mine;
        __syncthreads();
#else
        for (int k = 0; k < TILE; k++) smaller += tile[k] < mine; // <- here
#endif
    }
    rank[i] = smaller;
}

int main(void)
{
    int h[N], *d_keys, *d_rank, i;
    for (i = 0; i < N; i++) h[i] = (i * 37) % N;
    cudaMalloc((void **)&d_keys, sizeof(h));
    cudaMalloc((void **)&d_rank, sizeof(h));
    cudaMemcpy(d_keys, h, sizeof(h), cudaMemcpyHostToDevice);
    rankOf<<<N / TILE, TILE>>>(d_keys, d_rank);
    cudaMemcpy(h, d_rank, sizeof(h), cudaMemcpyDeviceToHost);
    printf("%d %d\n", h[1], h[N - 1]);
    cudaFree(d_keys); cudaFree(d_rank);
    return 0;
}
