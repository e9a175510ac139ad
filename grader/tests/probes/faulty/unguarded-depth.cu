// A 3D kernel guards x and y but forgets z.
#include <cstdio>

__global__ void clear(float *volume, int3 size) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x >= size.x || y >= size.y) return;
    volume[(z * size.y + y) * size.x + x] = 0.f; // expect: out-of-bounds
}

int main() {
    float *volume;
    cudaMalloc(&volume, 5 * 6 * 7 * sizeof(float));
    clear<<<dim3(2, 2, 2), dim3(4, 4, 4)>>>(volume, make_int3(5, 6, 7));
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
