__global__ void fade(const uchar4* const in, uchar4* const out, size_t numRows, size_t numCols) {
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= numCols || y >= numRows) return;
    uchar4 pixel = in[y * numCols + x];
    out[y * numCols + x] = make_uchar4(pixel.x / 2, pixel.y / 2, pixel.z / 2, pixel.w);
}
