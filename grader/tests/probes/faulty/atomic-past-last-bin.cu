// The top mark falls in an eleventh bin of a ten-bin histogram.
#include <stdio.h>

__global__ void tally(unsigned int *bins)
{
	int mark = threadIdx.x;
	atomicAdd(&bins[mark / 10], 1u); // expect: out-of-bounds
}

int main(void)
{
	unsigned int *bins;
	cudaMalloc((void **)&bins, 10 * sizeof(unsigned int));
	cudaMemset(bins, 0, 10 * sizeof(unsigned int));
	tally<<<1, 101>>>(bins);
	printf("%s\n", cudaGetErrorName(cudaDeviceSynchronize()));
	return 0;
}
