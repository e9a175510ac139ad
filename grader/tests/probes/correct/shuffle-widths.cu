// All four shuffles at three widths, with sources that wrap or fall off a segment.
#include <cstdio>
constexpr unsigned FULL = 0xffffffffu;

__global__ void shuffles(int (*out)[32], int width) {
    int lane = threadIdx.x;
    out[0][lane] = __shfl_sync(FULL, lane, lane + 5, width);
    out[1][lane] = __shfl_up_sync(FULL, lane, 3, width);
    out[2][lane] = __shfl_down_sync(FULL, lane, 2, width);
    out[3][lane] = __shfl_xor_sync(FULL, lane, 9, width);
}

int main() {
    const char *names[] = {"idx", "up", "down", "xor"};
    int h[4][32], (*d)[32];
    cudaMalloc(&d, sizeof h);
    for (int width : {32, 8, 4}) {
        shuffles<<<1, 32>>>(d, width);
        cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
        for (int k = 0; k < 4; k++) {
            printf("%s/%d:", names[k], width);
            for (int v : h[k]) printf(" %d", v);
            puts("");
        }
    }
    return 0;
}
