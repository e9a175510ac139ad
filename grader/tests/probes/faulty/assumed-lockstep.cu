// Lanes of one warp swap through shared memory with no __syncwarp.
#include <cstdio>

__global__ void swapPairs(int *out) {
    __shared__ int s[32];
    int lane = threadIdx.x;
    s[lane] = 0;
    __syncwarp();
    s[lane] = lane + 1; // expect: race
    out[lane] = s[lane ^ 1]; // expect: race
}

int main() {
    int *d;
    cudaMalloc(&d, 32 * sizeof(int));
    swapPairs<<<1, 32>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
