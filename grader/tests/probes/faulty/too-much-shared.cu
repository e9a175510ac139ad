// A launch asks for 64 KiB of dynamic shared memory without opting in.
#include <cstdio>

__global__ void stage(int *out) {
    extern __shared__ int s[];
    s[threadIdx.x] = threadIdx.x;
    __syncthreads();
    out[threadIdx.x] = s[31 - threadIdx.x];
}

int main() {
    int *d;
    cudaMalloc(&d, 32 * sizeof(int));
    stage<<<1, 32, 64 * 1024>>>(d); // expect: driver-error
    printf("refused %d\n", cudaGetLastError() != cudaSuccess);
    printf("afterwards %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
