// expect: clean
// An image is equalised with a privatised histogram and a lookup table kept in device variables.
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
typedef unsigned char uchar;
__device__ unsigned int g_hist[256];
__device__ uchar g_lut[256];

__global__ void histogram(const uchar *img, int n)
{
    __shared__ unsigned int local[256];
    int i;
    for (i = threadIdx.x; i < 256; i += blockDim.x) local[i] = 0;
    __syncthreads();
    for (i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&local[img[i]], 1u);
    __syncthreads();
    for (i = threadIdx.x; i < 256; i += blockDim.x)
        if (local[i]) atomicAdd(&g_hist[i], local[i]);
}

__global__ void makeTable(int n)
{
    unsigned int below = 0;
    for (int k = 0; k <= threadIdx.x; k++) below += g_hist[k];
    g_lut[threadIdx.x] = (uchar)(below * 255 / n);
}

__global__ void remap(uchar *img, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) img[i] = g_lut[img[i]];
}

int main(void)
{
    int n = 75 * 51, i;
    long total = 0;
    uchar *img = (uchar *)malloc(n), *d_img;
    for (i = 0; i < n; i++) img[i] = (uchar)(90 + i * i % 41);
    gpuErrchk(cudaMalloc((void **)&d_img, n));
    gpuErrchk(cudaMemcpy(d_img, img, n, cudaMemcpyHostToDevice));
    histogram<<<6, 96>>>(d_img, n);
    makeTable<<<1, 256>>>(n);
    remap<<<(n + 255) / 256, 256>>>(d_img, n);
    gpuErrchk(cudaMemcpy(img, d_img, n, cudaMemcpyDeviceToHost));
    for (i = 0; i < n; i++) total += img[i];
    printf("%ld\n", total);
    free(img);
    gpuErrchk(cudaFree(d_img));
    return 0;
}
