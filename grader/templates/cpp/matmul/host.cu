// Multiplies two matrices on the GPU: allocate, copy, launch a block for each tile of the product, copy back.

#include <grader_host.h>

#include <cassert>

#include "kernel.cu"

grader::Matrix<float> runOnGpu(const grader::Case& input) {
    const grader::Matrix<float> a = input.matrix<float>(0);
    const grader::Matrix<float> b = input.matrix<float>(1);
    assert(a.width == b.height && "A must have as many columns as B has rows");
    const int rows = a.height, inner = a.width, columns = b.width;
    grader::Matrix<float> c{columns, rows, std::vector<float>(size_t(rows) * columns)};

    const size_t sizeA = a.values.size() * sizeof(float);
    const size_t sizeB = b.values.size() * sizeof(float);
    const size_t sizeC = c.values.size() * sizeof(float);
    float *d_a, *d_b, *d_c;
    CUDA_CHECK(cudaMalloc(&d_a, sizeA));
    CUDA_CHECK(cudaMalloc(&d_b, sizeB));
    CUDA_CHECK(cudaMalloc(&d_c, sizeC));
    CUDA_CHECK(cudaMemcpy(d_a, a.values.data(), sizeA, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_b, b.values.data(), sizeB, cudaMemcpyHostToDevice));

    const int tileSize = 16;  // as in kernel.cu
    const dim3 grid((columns + tileSize - 1) / tileSize, (rows + tileSize - 1) / tileSize);
    const dim3 block(tileSize, tileSize);
    matmul<<<grid, block>>>(d_a, d_b, d_c, rows, inner, columns);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(c.values.data(), d_c, sizeC, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_a));
    CUDA_CHECK(cudaFree(d_b));
    CUDA_CHECK(cudaFree(d_c));
    return c;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
