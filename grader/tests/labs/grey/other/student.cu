#include "picture.h"

__global__ void convert(const uchar4* colour, unsigned char* grey, int count) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
        grey[i] = (114 * colour[i].z + 587 * colour[i].y + 299 * colour[i].x + 500) / 1000;
    }
}

void toGrey(const uchar4* d_colour, unsigned char* d_grey, int rows, int columns) {
    convert<<<4, 64>>>(d_colour, d_grey, rows * columns);
}
