// Integer division behind guards, and float division by zero, which is defined.
#include <stdio.h>

__global__ void divide(int *out, int total) {
    int count = (int)threadIdx.x - 2;
    int *mine = out + 4 * threadIdx.x;
    mine[0] = count != 0 ? total / count : 0;
    mine[1] = count && total % count == 0;
    mine[2] = total % max(count, 1);
    mine[3] = isinf((float)total / count) ? 1 : 0;
}

int main() {
    int h[6][4], *d;
    cudaMalloc(&d, sizeof h);
    divide<<<1, 6>>>(d, -17);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    for (int i = 0; i < 6; i++) printf("%d %d %d %d\n", h[i][0], h[i][1], h[i][2], h[i][3]);
    return 0;
}
