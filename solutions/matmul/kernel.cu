// C = A·B, where A is rows × inner, B is inner × columns and C is rows × columns, all stored row after row.
// Each thread computes one element of C, and each block one tile of it.

constexpr int TILE = 16;  // as in host.rs

extern "C" __global__ void matmul(const float* a, const float* b, float* c, int rows, int inner, int columns) {
    __shared__ float tileA[TILE][TILE];
    __shared__ float tileB[TILE][TILE];
    const int x = threadIdx.x;
    const int y = threadIdx.y;
    const int row = blockIdx.y * TILE + y;
    const int column = blockIdx.x * TILE + x;
    const int rowStart = row * inner;
    const int tiles = (inner + TILE - 1) / TILE;

    float sum = 0.0f;
    for (int tile = 0; tile < tiles; tile++) {
        // Each thread brings one element of A and one of B.
        const int aColumn = tile * TILE + x;
        const int bRow = tile * TILE + y;
        const bool insideA = row < rows && aColumn < inner;
        const bool insideB = bRow < inner && column < columns;
        tileA[y][x] = insideA ? a[rowStart + aColumn] : 0.0f;
        tileB[y][x] = insideB ? b[bRow * columns + column] : 0.0f;
        __syncthreads();

        for (int k = 0; k < TILE; k++) sum += tileA[y][k] * tileB[k][x];
        __syncthreads();
    }

    if (row < rows && column < columns) c[row * columns + column] = sum;
}
