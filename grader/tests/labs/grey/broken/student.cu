#include "picture.h"

__global__ void greyKernel(const uchar4* colour, unsigned char* grey, int rows, int columns) {
    // TODO: a pixel's grey is 0.299 of its red, 0.587 of its green and 0.114 of its blue.
}

void toGrey(const uchar4* d_colour, unsigned char* d_grey, int rows, int columns) {
    const dim3 block(1, 1);  // TODO
    const dim3 grid(1, 1);   // TODO
    greyKernel<<<grid, block>>>(d_colour, d_grey, rows, columns);
}
