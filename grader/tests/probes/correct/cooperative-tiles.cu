// Cooperative groups tiles: shuffles, votes, reduce, and a sync that orders shared memory.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
using namespace cooperative_groups;

__global__ void tiles() {
    __shared__ int s[64];
    thread_block_tile<32> warp = tiled_partition<32>(this_thread_block());
    auto tile = tiled_partition<8>(warp);
    int t = threadIdx.x, sum = t;
    for (int d = tile.size() / 2; d > 0; d /= 2) sum += tile.shfl_xor(sum, d);
    s[t] = t * 2;
    tile.sync();
    int mirror = s[t ^ 7], first = tile.shfl(t, 0), next = tile.shfl_down(t, 1), prev = tile.shfl_up(t, 1);
    unsigned odd = tile.ballot(t & 1);
    int any = tile.any(t == 47), all = tile.all(t > 40);
    int whole = reduce(warp, t, plus<int>()), top = reduce(tile, t, greater<int>());
    if (t == 42) {
        printf("rank %d in tile %d of %d\n", (int)tile.thread_rank(), (int)tile.meta_group_rank(), (int)tile.meta_group_size());
        printf("%d %d %d %d %d\n%x %d %d\n%d %d\n", sum, mirror, first, next, prev, odd, !!any, !!all, whole, top);
    }
}

int main() {
    tiles<<<1, 64>>>();
    cudaDeviceSynchronize();
    return 0;
}
