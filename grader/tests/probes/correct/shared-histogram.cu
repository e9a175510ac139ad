// A privatised histogram: plain and atomic accesses to the same bins, split by barriers.
#include <stdio.h>
#define BINS 8

__global__ void histo(const unsigned char *data, int n, unsigned int *bins)
{
	__shared__ unsigned int mine[BINS];
	if (threadIdx.x < BINS) mine[threadIdx.x] = 0;
	__syncthreads();
	for (int i = threadIdx.x + blockIdx.x * blockDim.x; i < n; i += blockDim.x * gridDim.x)
		atomicAdd_block(&mine[data[i] / 32], 1u);
	__syncthreads();
	if (threadIdx.x < BINS) atomicAdd(&bins[threadIdx.x], mine[threadIdx.x]);
}

int main(void)
{
	unsigned char data[999], *dev_data;
	unsigned int bins[BINS], *dev_bins;
	for (int i = 0; i < 999; i++) data[i] = i * i % 251;
	cudaMalloc((void **)&dev_data, sizeof(data));
	cudaMalloc((void **)&dev_bins, sizeof(bins));
	cudaMemcpy(dev_data, data, sizeof(data), cudaMemcpyHostToDevice);
	cudaMemset(dev_bins, 0, sizeof(bins));
	histo<<<4, 64>>>(dev_data, 999, dev_bins);
	cudaMemcpy(bins, dev_bins, sizeof(bins), cudaMemcpyDeviceToHost);
	for (int b = 0; b < BINS; b++) printf("%u ", bins[b]);
	printf("\n");
	return 0;
}
