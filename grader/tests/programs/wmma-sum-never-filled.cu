// expect: uninitialized-read
// The accumulator is never given a first value.
#include <mma.h>
#include <cstdio>
using namespace nvcuda;
__global__ void square(const half* a, float* c) {
    wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
    wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
    wmma::fragment<wmma::accumulator, 16, 16, 16, float> sum;
#ifdef CORRECTED
    wmma::fill_fragment(sum, 3);
#endif
    wmma::load_matrix_sync(left, a, 16), wmma::load_matrix_sync(right, a, 16);
    wmma::mma_sync(sum, left, right, sum); // <- here
    wmma::store_matrix_sync(c, sum, 16, wmma::mem_row_major);
}
int main() {
    const int rows = 16, threads = 32;
    half* a;
    float *c, first;
    cudaMalloc(&a, rows * 16 * sizeof(half)), cudaMemset(a, 0, rows * 16 * sizeof(half)), cudaMalloc(&c, 256 * sizeof(float));
    square<<<1, threads>>>(a, c);
    cudaMemcpy(&first, c, sizeof first, cudaMemcpyDeviceToHost);
    printf("%g\n", first);
    cudaFree(a), cudaFree(c);
}
