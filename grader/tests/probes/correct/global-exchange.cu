// Threads exchange through global memory: within a block by barrier, across blocks by launch.
#include <cstdio>
#include <utility>

__global__ void mirrorInBlock(int *a) {
    int *mine = a + blockIdx.x * blockDim.x;
    mine[threadIdx.x] = blockIdx.x * 100 + threadIdx.x;
    __syncthreads();
    int v = mine[blockDim.x - 1 - threadIdx.x];
    __syncthreads();
    mine[threadIdx.x] = v;
}

__global__ void shift(const int *in, int *out, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = in[(i + 30) % n];
}

int main() {
    int h[160], *a, *b;
    cudaMalloc(&a, sizeof h);
    cudaMalloc(&b, sizeof h);
    mirrorInBlock<<<2, 80>>>(a);
    for (int pass = 0; pass < 3; pass++) {
        shift<<<2, 80>>>(a, b, 160);
        std::swap(a, b);
    }
    cudaMemcpy(h, a, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", h[0], h[70], h[159]);
    return 0;
}
