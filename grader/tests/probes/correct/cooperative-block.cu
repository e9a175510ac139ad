// A cooperative groups thread block: ranks, sizes and both spellings of sync.
#include <cooperative_groups.h>
#include <cstdio>
namespace cg = cooperative_groups;

__device__ int total(cg::thread_group g, int *s, int v) {
    int rank = g.thread_rank();
    for (int half = g.size() / 2; half > 0; half /= 2) {
        s[rank] = v;
        g.sync();
        if (rank < half) v += s[rank + half];
        g.sync();
    }
    return v;
}

__global__ void sums(int *out) {
    __shared__ int s[64];
    cg::thread_block block = cg::this_thread_block();
    int v = total(block, s, block.thread_index().y + block.group_index().x);
    cg::sync(block);
    if (block.thread_rank() == 0) out[block.group_index().x] = v;
}

int main() {
    int h[3], *d;
    cudaMalloc(&d, sizeof h);
    sums<<<3, dim3(16, 4)>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", h[0], h[1], h[2]);
    return 0;
}
