// An index one past a shared array may land in the next one, where the hardware sees nothing.
#include <cstdio>

__global__ void pairs(int *out) {
    __shared__ int keys[32];
    __shared__ int values[32];
    int t = threadIdx.x;
    keys[t] = t;
    values[t] = -t;
    __syncthreads();
    int key = keys[32 - t]; // expect: out-of-bounds
    out[t] = key + values[31 - t];
}

int main() {
    int *d;
    cudaMalloc(&d, 32 * sizeof(int));
    pairs<<<1, 32>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
