// A warp-aggregated counter hands out each slot once, whichever lanes are active together.
#include <cstdio>

__device__ int reserve(int *counter) {
    unsigned active = __activemask();
    int lane = threadIdx.x & 31, leader = __ffs(active) - 1, base = 0;
    if (lane == leader) base = atomicAdd(counter, __popc(active));
    return __shfl_sync(active, base, leader) + __popc(active & ((1u << lane) - 1));
}

__global__ void filter(int *counter, int *out) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i % 5 == 1) out[reserve(counter)] = i;
}

int main() {
    int n = 0, sum = 0, h[32], *counter, *out;
    cudaMalloc(&counter, sizeof n);
    cudaMalloc(&out, sizeof h);
    cudaMemset(counter, 0, sizeof n);
    filter<<<2, 80>>>(counter, out);
    cudaMemcpy(&n, counter, sizeof n, cudaMemcpyDeviceToHost);
    cudaMemcpy(h, out, sizeof h, cudaMemcpyDeviceToHost);
    for (int v : h) sum += v;
    printf("%d kept, sum %d\n", n, sum);
    return 0;
}
