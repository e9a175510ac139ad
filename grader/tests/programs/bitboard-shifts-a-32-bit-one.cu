// expect: arithmetic
// A 32-bit one is shifted by up to 63 places to set a bit of a 64-bit board.
#include <cstdio>
typedef unsigned long long Board;

__device__ Board bit(int square) {
#ifdef CORRECTED
    return 1ull << square;
#else
    return 1u << square; // <- here
#endif
}

__global__ void darkSquares(Board *board) {
    if ((threadIdx.x + threadIdx.y) % 2 == 0) atomicOr(board, bit(8 * threadIdx.y + threadIdx.x));
}

int main() {
    Board *d, board;
    cudaMalloc(&d, sizeof board);
    cudaMemset(d, 0, sizeof board);
    darkSquares<<<1, dim3(8, 8)>>>(d);
    cudaMemcpy(&board, d, sizeof board, cudaMemcpyDeviceToHost);
    printf("%016llx\n", board);
    cudaFree(d);
}
