// Ballot, any and all, under the mask of the lanes that have an element.
#include <stdio.h>

__global__ void compact(int *out, unsigned *info, int n) {
    int lane = threadIdx.x, v = lane * 7 % 10;
    unsigned live = __ballot_sync(0xffffffff, lane < n);
    if (lane >= n) return;
    unsigned keep = __ballot_sync(live, v > 5);
    int any = __any_sync(live, v == 9), all = __all_sync(live, v > 0), inside = __all_sync(live, lane < n);
    if (v > 5) out[__popc(keep & ((1u << lane) - 1))] = lane;
    if (lane == 0) {
        info[0] = keep;
        info[1] = __popc(keep);
        info[2] = 100 * !!any + 10 * !!all + !!inside;
    }
}

int main() {
    int h[32], *out;
    unsigned info[3] = {0}, *d_info;
    cudaMalloc(&out, sizeof h);
    cudaMalloc(&d_info, sizeof info);
    compact<<<1, 32>>>(out, d_info, 21);
    cudaMemcpy(info, d_info, sizeof info, cudaMemcpyDeviceToHost);
    cudaMemcpy(h, out, info[1] * sizeof(int), cudaMemcpyDeviceToHost);
    printf("mask %08x, votes %u\n", info[0], info[2]);
    for (unsigned i = 0; i < info[1]; i++) printf("%d ", h[i]);
    printf("\n");
    return 0;
}
