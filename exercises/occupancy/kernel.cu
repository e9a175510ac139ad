// Scales each row of a grey image so that its brightest pixel becomes 255.

// One block for each row, of any size.
extern "C" __global__ void rowMax(const unsigned char* in, int* brightest, int width) {
    __shared__ int ofBlock;
    if (threadIdx.x == 0) ofBlock = 0;
    __syncthreads();

    const unsigned char* row = in + blockIdx.x * width;
    int ofThread = 0;
    for (int x = threadIdx.x; x < width; x += blockDim.x) ofThread = max(ofThread, row[x]);
    atomicMax(&ofBlock, ofThread);
    __syncthreads();

    if (threadIdx.x == 0) brightest[blockIdx.x] = ofBlock;
}

// Any one-dimensional grid. A black row stays black.
extern "C" __global__ void stretch(const unsigned char* in, const int* brightest, unsigned char* out, int width,
                                   int height) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < width * height; i += gridDim.x * blockDim.x) {
        out[i] = in[i] * 255 / max(brightest[i / width], 1);
    }
}
