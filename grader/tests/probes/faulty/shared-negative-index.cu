// A shared tile has no halo, so the top row reads row minus one.
#include <cstdio>

__global__ void gradient(int *out) {
    __shared__ int tile[8][8];
    int x = threadIdx.x, y = threadIdx.y;
    tile[y][x] = x * y;
    __syncthreads();
    int above = tile[y - 1][x]; // expect: out-of-bounds
    out[y * 8 + x] = tile[y][x] - above;
}

int main() {
    int *d;
    cudaMalloc(&d, 64 * sizeof(int));
    gradient<<<1, dim3(8, 8)>>>(d);
    puts(cudaGetErrorName(cudaDeviceSynchronize()));
    return 0;
}
