// Pitched rows are set, copied and read without touching their unwritten padding.
#include <cstdio>
const int W = 13, H = 6;

__global__ void addRows(const short *src, size_t srcPitch, short *dst, size_t dstPitch) {
    int x = threadIdx.x, y = threadIdx.y;
    if (x >= W || y >= H) return;
    const short *from = (const short *)((const char *)src + y * srcPitch);
    short *to = (short *)((char *)dst + y * dstPitch);
    to[x] += from[W - 1 - x];
}

int main() {
    short h[H][W], *src, *dst;
    size_t srcPitch, dstPitch, row = sizeof h[0];
    for (int y = 0; y < H; y++)
        for (int x = 0; x < W; x++) h[y][x] = 100 * y + x;
    cudaMallocPitch(&src, &srcPitch, row, H);
    cudaMallocPitch(&dst, &dstPitch, row, H);
    cudaMemcpy2D(src, srcPitch, h, row, row, H, cudaMemcpyHostToDevice);
    cudaMemset2D(dst, dstPitch, 1, row, H);
    addRows<<<1, dim3(16, 8)>>>(src, srcPitch, dst, dstPitch);
    cudaMemcpy2D(h, row, dst, dstPitch, row, H, cudaMemcpyDeviceToHost);
    printf("%d %d %d, pitch fits %d\n", h[0][0], h[2][5], h[H - 1][W - 1], srcPitch >= row);
    return 0;
}
