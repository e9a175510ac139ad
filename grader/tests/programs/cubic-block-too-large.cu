// expect: driver-error
// A block of 16 by 16 by 16 threads is four times what a block may hold.
#include <cstdio>
#include <cstdlib>
#define SIDE 32

__global__ void distance(int *vol) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    vol[(z * SIDE + y) * SIDE + x] = x + y + z;
}

int main() {
    int *d, corner;
    cudaMalloc(&d, SIDE * SIDE * SIDE * sizeof(int));
#ifdef CORRECTED
    dim3 block(16, 16, 4);
#else
    dim3 block(16, 16, 16); // <- here
#endif
    dim3 grid(SIDE / block.x, SIDE / block.y, SIDE / block.z);
    distance<<<grid, block>>>(d); // <- here
    cudaError_t err = cudaGetLastError();
    if (err != cudaSuccess) { printf("%s\n", cudaGetErrorString(err)); exit(EXIT_FAILURE); }
    cudaMemcpy(&corner, d + SIDE * SIDE * SIDE - 1, sizeof corner, cudaMemcpyDeviceToHost);
    printf("%d\n", corner);
    cudaFree(d);
}
