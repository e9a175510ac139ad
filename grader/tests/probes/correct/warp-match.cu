// __match_any_sync finds a lane's peers and __match_all_sync says whether all agree.
#include <cstdio>

__global__ void peers(int who) {
    int lane = threadIdx.x, same, differ;
    unsigned a = __match_any_sync(0xffffffff, lane % 3);
    unsigned b = __match_any_sync(0xffffffff, (unsigned long long)(lane / 8) << 40);
    unsigned c = __match_all_sync(0xffffffff, 2.5f, &same);
    unsigned d = __match_all_sync(0xffffffff, lane / 31, &differ);
    if (lane == who) printf("lane %d: %08x %08x %08x/%d %08x/%d\n", lane, a, b, c, !!same, d, !!differ);
}

int main() {
    for (int who = 0; who < 32; who += 13) {
        peers<<<1, 32>>>(who);
        cudaDeviceSynchronize();
    }
    return 0;
}
