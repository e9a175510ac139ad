// expect: out-of-bounds
// Bytes above 127 are read as signed characters and index the histogram below its start.
#include <stdio.h>
#include <stdlib.h>
#define SIZE 1024

__global__ void histo(const signed char *data, unsigned int *bins)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
#ifdef CORRECTED
    int value = (unsigned char)data[i];
#else
    int value = data[i]; // <- here
#endif
    atomicAdd(&bins[value], 1); // <- here
}

int main(void)
{
    unsigned char buffer[SIZE];
    unsigned int bins[256], *d_bins;
    signed char *d_data;
    int i;
    for (i = 0; i < SIZE; i++) buffer[i] = (unsigned char)(i * 7);
    cudaMalloc((void **)&d_data, SIZE);
    cudaMalloc((void **)&d_bins, sizeof(bins));
    cudaMemcpy(d_data, buffer, SIZE, cudaMemcpyHostToDevice);
    cudaMemset(d_bins, 0, sizeof(bins));
    histo<<<SIZE / 256, 256>>>(d_data, d_bins);
    cudaMemcpy(bins, d_bins, sizeof(bins), cudaMemcpyDeviceToHost);
    printf("%u %u\n", bins[0], bins[200]);
    cudaFree(d_data); cudaFree(d_bins);
    return 0;
}
