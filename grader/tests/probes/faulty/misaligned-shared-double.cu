// Doubles are carved out of dynamic shared memory after an odd number of ints.
#include <cstdio>

__global__ void carve(int *out) {
    extern __shared__ int counts[];
    double *sums = (double *)&counts[blockDim.x];
    counts[threadIdx.x] = 1;
    sums[threadIdx.x] = 0.5; // expect: misaligned
    __syncthreads();
    out[threadIdx.x] = counts[0];
}

int main() {
    int *d;
    cudaMalloc(&d, 7 * sizeof(int));
    carve<<<1, 7, 7 * (sizeof(int) + sizeof(double))>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
