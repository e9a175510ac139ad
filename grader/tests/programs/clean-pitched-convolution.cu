// expect: clean
// A pitched image is convolved with a constant mask through a shared tile with a halo.
#include <stdio.h>
#include <stdlib.h>
#define gpuErrchk(ans) { gpuAssert((ans), __FILE__, __LINE__); }
inline void gpuAssert(cudaError_t code, const char *file, int line)
{
    if (code != cudaSuccess) {
        fprintf(stderr, "GPUassert: %s %s %d\n", cudaGetErrorString(code), file, line);
        exit(code);
    }
}
#define W 45
#define H 27
#define R 1
#define TILE 8
__constant__ int c_mask[2 * R + 1][2 * R + 1];

__global__ void convolve(const int *in, size_t inPitch, int *out, size_t outPitch)
{
    __shared__ int tile[TILE + 2 * R][TILE + 2 * R];
    int tx = threadIdx.x, ty = threadIdx.y;
    int x = (int)blockIdx.x * TILE + tx - R, y = (int)blockIdx.y * TILE + ty - R;
    bool inside = x >= 0 && x < W && y >= 0 && y < H;
    tile[ty][tx] = inside ? ((const int *)((const char *)in + y * inPitch))[x] : 0;
    __syncthreads();
    if (!inside || tx < R || ty < R || tx >= TILE + R || ty >= TILE + R) return;
    int sum = 0;
    for (int j = -R; j <= R; j++)
        for (int i = -R; i <= R; i++) sum += c_mask[j + R][i + R] * tile[ty + j][tx + i];
    ((int *)((char *)out + y * outPitch))[x] = sum;
}

int main(void)
{
    int mask[3][3] = {{1, 2, 1}, {2, 4, 2}, {1, 2, 1}};
    int image[H][W], result[H][W], *d_in, *d_out, x, y;
    size_t inPitch, outPitch;
    dim3 block(TILE + 2 * R, TILE + 2 * R), grid((W + TILE - 1) / TILE, (H + TILE - 1) / TILE);
    for (y = 0; y < H; y++)
        for (x = 0; x < W; x++) image[y][x] = x + y;
    gpuErrchk(cudaMallocPitch((void **)&d_in, &inPitch, W * sizeof(int), H));
    gpuErrchk(cudaMallocPitch((void **)&d_out, &outPitch, W * sizeof(int), H));
    gpuErrchk(cudaMemcpyToSymbol(c_mask, mask, sizeof(mask)));
    gpuErrchk(cudaMemcpy2D(d_in, inPitch, image, sizeof(image[0]), W * sizeof(int), H, cudaMemcpyHostToDevice));
    convolve<<<grid, block>>>(d_in, inPitch, d_out, outPitch);
    gpuErrchk(cudaGetLastError());
    gpuErrchk(cudaMemcpy2D(result, sizeof(result[0]), d_out, outPitch, W * sizeof(int), H, cudaMemcpyDeviceToHost));
    printf("%d %d %d\n", result[0][0], result[10][20], result[H - 1][W - 1]);
    gpuErrchk(cudaFree(d_in));
    gpuErrchk(cudaFree(d_out));
    return 0;
}
