// Each block sums its values in shared memory, halving their number at every barrier.

constexpr int THREADS = 256;

extern "C" __global__ void reduce(const int* in, int* sums) {
    __shared__ int partial[THREADS];
    const int t = threadIdx.x;
    partial[t] = in[blockIdx.x * blockDim.x + t];
    __syncthreads();
    for (int count = THREADS / 2; count > 0; count /= 2) {
        if (t < count) partial[t] += partial[t + count];
        __syncthreads();
    }
    if (t == 0) sums[blockIdx.x] = partial[0];
}
