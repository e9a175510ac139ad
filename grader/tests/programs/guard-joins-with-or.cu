// expect: out-of-bounds
// The guard joins its two conditions with or, so threads below the image still write.
#include <stdio.h>
#include <stdlib.h>
typedef unsigned char uchar;

__global__ void checker(uchar *img, int w, int h)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
#ifdef CORRECTED
    if (x < w && y < h)
#else
    if (x < w || y < h) // <- here
#endif
        img[y * w + x] = (x / 4 + y / 4) % 2 ? 255 : 0; // <- here
}

int main(void)
{
    int w = 64, h = 41, i, white = 0;
    uchar *img = (uchar *)malloc(w * h), *d_img;
    dim3 block(16, 16), grid((w + 15) / 16, (h + 15) / 16);
    cudaMalloc((void **)&d_img, w * h);
    checker<<<grid, block>>>(d_img, w, h);
    cudaMemcpy(img, d_img, w * h, cudaMemcpyDeviceToHost);
    for (i = 0; i < w * h; i++) white += img[i] == 255;
    printf("%d\n", white);
    free(img); cudaFree(d_img);
    return 0;
}
