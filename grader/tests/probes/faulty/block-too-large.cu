// A block of 40 by 40 has more than 1024 threads.
#include <cstdio>

__global__ void fill(int *out) {
    out[threadIdx.y * blockDim.x + threadIdx.x] = 1;
}

int main() {
    int *d;
    cudaMalloc(&d, 40 * 40 * sizeof(int));
    fill<<<1, dim3(40, 40)>>>(d); // expect: driver-error
    printf("refused %d\n", cudaGetLastError() != cudaSuccess);
    printf("afterwards %s\n", cudaGetErrorName(cudaDeviceSynchronize()));
    cudaFree(d);
    return 0;
}
