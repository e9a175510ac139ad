// Mirrors a picture in its diagonal. Each block moves one tile, and is TILE threads wide and a few high.

constexpr int TILE = 32;

extern "C" __global__ void transpose(const unsigned* in, unsigned* out, int width, int height) {
    __shared__ unsigned tile[TILE][TILE];
    const int left = blockIdx.x * TILE;
    const int top = blockIdx.y * TILE;

    // `x` and `y` are a pixel's place in `in`; `column` and `row` are its place in the tile.
    for (int turn = threadIdx.y; turn < TILE; turn += blockDim.y) {
        const int column = threadIdx.x, row = turn;
        const int x = left + column, y = top + row;
        if (x < width && y < height) tile[row][column] = in[y * width + x];
    }
    __syncthreads();

    for (int turn = threadIdx.y; turn < TILE; turn += blockDim.y) {
        const int column = threadIdx.x, row = turn;
        const int x = left + column, y = top + row;
        if (x < width && y < height) out[x * width + y] = tile[row][column];
    }
}
