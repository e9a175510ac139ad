// __syncwarp stands where data passes between two warps.
#include <cstdio>

__global__ void crossOver(int *out) {
    __shared__ int s[64];
    int t = threadIdx.x;
    s[t] = 0;
    __syncthreads();
    s[t] = t + 1; // expect: race
    __syncwarp();
    out[t] = s[t ^ 32]; // expect: race
}

int main() {
    int *d;
    cudaMalloc(&d, 64 * sizeof(int));
    crossOver<<<1, 64>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
