// A 2D launch transposes an awkward shape through a padded shared tile.
#include <cstdio>
#define TILE 8

__global__ void transpose(const int *in, int *out, int w, int h)
{
    __shared__ int tile[TILE][TILE + 1];
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x < w && y < h) tile[threadIdx.y][threadIdx.x] = in[y * w + x];
    __syncthreads();
    x = blockIdx.y * TILE + threadIdx.x;
    y = blockIdx.x * TILE + threadIdx.y;
    if (x < h && y < w) out[y * h + x] = tile[threadIdx.x][threadIdx.y];
}

int main()
{
    const int W = 19, H = 11;
    int m[W * H], *in, *out;
    for (int i = 0; i < W * H; ++i) m[i] = i;
    cudaMalloc(&in, sizeof m);
    cudaMalloc(&out, sizeof m);
    cudaMemcpy(in, m, sizeof m, cudaMemcpyHostToDevice);
    transpose<<<dim3(3, 2), dim3(TILE, TILE)>>>(in, out, W, H);
    cudaMemcpy(m, out, sizeof m, cudaMemcpyDeviceToHost);
    for (int r = 0; r < W; r += 9) printf("row %d: %d %d %d\n", r, m[r * H], m[r * H + 1], m[r * H + H - 1]);
    return 0;
}
