#include "picture.h"

__global__ void greyKernel(const uchar4* colour, unsigned char* grey, int rows, int columns) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= columns || y >= rows) return;
    uchar4 pixel = colour[y * columns + x];
    grey[y * columns + x] = 0.299f * pixel.x + WEIGHT_OF_GREEN * pixel.y + 0.114f * pixel.z;
}

void toGrey(const uchar4* d_colour, unsigned char* d_grey, int rows, int columns) {
    const dim3 block(16, 16);
    const dim3 grid((columns + 15) / 16, (rows + 15) / 16);
    greyKernel<<<grid, block>>>(d_colour, d_grey, rows, columns);
}
