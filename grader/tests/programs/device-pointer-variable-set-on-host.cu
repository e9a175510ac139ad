// expect: out-of-bounds|host-misuse|driver-error
// The host assigns to a device variable directly, so the kernel still sees a null pointer in it.
#include <stdio.h>
#include <stdlib.h>
__device__ int *g_table;

__device__ int lookup(int key)
{
    return g_table[key & 15]; // <- here
}

__global__ void translate(int *out)
{
    out[threadIdx.x] = lookup(threadIdx.x);
}

int main(void)
{
    int table[16], out[64], *d_table, *d_out, i;
    for (i = 0; i < 16; i++) table[i] = i * i;
    cudaMalloc((void **)&d_table, sizeof(table));
    cudaMalloc((void **)&d_out, sizeof(out));
    cudaMemcpy(d_table, table, sizeof(table), cudaMemcpyHostToDevice);
#ifdef CORRECTED
    cudaMemcpyToSymbol(g_table, &d_table, sizeof(int *));
#else
    g_table = d_table; // <- here
#endif
    translate<<<1, 64>>>(d_out);
    cudaMemcpy(out, d_out, sizeof(out), cudaMemcpyDeviceToHost);
    printf("%d\n", out[63]);
    cudaFree(d_table); cudaFree(d_out);
    return 0;
}
