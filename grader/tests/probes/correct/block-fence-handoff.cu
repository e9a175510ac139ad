// Within a block, the last warp to take a ticket reads what the others fenced.
#include <cstdio>

__global__ void handoff(int *out) {
    __shared__ volatile int slot[4];
    __shared__ int arrived;
    if (threadIdx.x == 0) arrived = 0;
    __syncthreads();
    if (threadIdx.x % 32 != 0) return;
    int warp = threadIdx.x / 32;
    slot[warp] = (warp + 1) * (blockIdx.x + 1);
    __threadfence_block();
    if (atomicAdd(&arrived, 1) == 3) {
        __threadfence_block();
        out[blockIdx.x] = slot[0] + slot[1] + slot[2] + slot[3];
    }
}

int main() {
    int h[3], *d;
    cudaMalloc(&d, sizeof h);
    handoff<<<3, 128>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", h[0], h[1], h[2]);
    return 0;
}
