// A uchar4 whose alpha was never set is copied whole, and only its colours are used.
#include <cstdio>

__global__ void swapColours(uchar3 *out) {
    __shared__ uchar4 tile[32];
    int t = threadIdx.x;
    tile[t].x = t;
    tile[t].y = 2 * t;
    tile[t].z = 3 * t;
    __syncthreads();
    uchar4 p = tile[31 - t];
    out[t] = make_uchar3(p.z, p.y, p.x);
}

int main() {
    uchar3 h[32], *d;
    cudaMalloc(&d, sizeof h);
    swapColours<<<1, 32>>>(d);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n%d %d %d\n", h[0].x, h[0].y, h[0].z, h[30].x, h[30].y, h[30].z);
    return 0;
}
