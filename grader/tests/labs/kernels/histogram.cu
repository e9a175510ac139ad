__global__ void histogram(unsigned* values, unsigned* bins, unsigned length, unsigned num_bins) {
    extern __shared__ unsigned own[];
    for (unsigned bin = threadIdx.x; bin < num_bins; bin += blockDim.x) own[bin] = 0;
    __syncthreads();
    unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length) atomicAdd(&own[values[i]], 1);
    __syncthreads();
    for (unsigned bin = threadIdx.x; bin < num_bins; bin += blockDim.x) atomicAdd(&bins[bin], own[bin]);
}
