// expect: clean
// Products of tiles in each shape, layout and type. Small whole numbers keep every sum exact.
#include <cuda_bf16.h>
#include <mma.h>
#include <cstdio>
#include <vector>
using namespace nvcuda;

template <int M, int N, int K, class T, class Stored, class Sum, class LayoutA, class LayoutB>
__global__ void multiply(const Stored* a, const Stored* b, Sum* c, wmma::layout_t layout) {
    wmma::fragment<wmma::matrix_a, M, N, K, T, LayoutA> left;
    wmma::fragment<wmma::matrix_b, M, N, K, T, LayoutB> right;
    wmma::fragment<wmma::accumulator, M, N, K, Sum> sum, old;
    wmma::fill_fragment(sum, 1);
    for (int step = 0; step < 2; step++) {
        wmma::load_matrix_sync(left, a + 32 * step, 64);
        wmma::load_matrix_sync(right, b + 32 * step, 64);
        wmma::mma_sync(sum, left, right, sum);
    }
    wmma::load_matrix_sync(old, c, 64, layout);
    for (int i = 0; i < sum.num_elements; i++) sum.x[i] = sum.x[i] + old.x[i] + old.x[i];
    wmma::store_matrix_sync(c, sum, 64, layout);
}

template <class T> T* upload(int step) {
    std::vector<T> host;
    for (int i = 0; i < 64 * 32; i++) host.push_back(T(float(i * step % 11 - 5)));
    T* device;
    cudaMalloc(&device, host.size() * sizeof(T));
    return cudaMemcpy(device, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice), device;
}

template <int M, int N, int K, class T, class Stored, class Sum, class LayoutA, class LayoutB> void run(wmma::layout_t layout) {
    Stored *a = upload<Stored>(3), *b = upload<Stored>(7);
    Sum *c = upload<Sum>(5), host[64 * 32];
    multiply<M, N, K, T, Stored, Sum, LayoutA, LayoutB><<<1, 32>>>(a, b, c, layout);
    cudaMemcpy(host, c, sizeof host, cudaMemcpyDeviceToHost);
    unsigned digest = 0;
    for (Sum value : host) digest = digest * 31 + int(float(value));
    printf("%u\n", digest);
    cudaFree(a), cudaFree(b), cudaFree(c);
}

int main() {
    using Rows = wmma::row_major;
    using Columns = wmma::col_major;
    run<16, 16, 16, half, half, float, Rows, Columns>(wmma::mem_row_major);
    run<16, 16, 16, half, half, half, Columns, Rows>(wmma::mem_col_major);
    run<32, 8, 16, half, half, float, Rows, Rows>(wmma::mem_row_major);
    run<8, 32, 16, __nv_bfloat16, __nv_bfloat16, float, Columns, Columns>(wmma::mem_col_major);
    run<16, 16, 16, signed char, signed char, int, Rows, Columns>(wmma::mem_row_major);
    run<16, 16, 8, wmma::precision::tf32, float, float, Rows, Rows>(wmma::mem_row_major);
    run<8, 8, 4, double, double, double, Rows, Columns>(wmma::mem_row_major);
}
