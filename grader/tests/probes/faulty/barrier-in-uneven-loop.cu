// One warp goes round a loop once more than the other, which waits at the next barrier.
#include <cstdio>

__global__ void strided(int *out, int n) {
    int sum = 0;
    for (int i = threadIdx.x; i < n; i += blockDim.x) {
        sum += i;
        __syncthreads(); // expect: barrier-divergence
    }
    out[threadIdx.x] = sum;
    __syncthreads(); // expect: barrier-divergence
}

int main() {
    int *d;
    cudaMalloc(&d, 64 * sizeof(int));
    strided<<<1, 64>>>(d, 160);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
