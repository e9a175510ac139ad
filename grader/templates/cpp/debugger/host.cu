// Takes integer square roots on the GPU: allocate, copy, launch, copy back.

#include <grader_host.h>

#include "kernel.cu"

std::vector<unsigned> runOnGpu(const grader::Case& input) {
    const std::vector<unsigned> values = input.array<unsigned>(0);
    const int n = values.size();
    const size_t size = n * sizeof(unsigned);

    unsigned *d_values, *d_roots;
    CUDA_CHECK(cudaMalloc(&d_values, size));
    CUDA_CHECK(cudaMalloc(&d_roots, size));
    CUDA_CHECK(cudaMemcpy(d_values, values.data(), size, cudaMemcpyHostToDevice));

    const int threads = 256;
    const int blocks = (n + threads - 1) / threads;
    squareRoots<<<blocks, threads>>>(d_values, d_roots, n);
    CUDA_CHECK(cudaGetLastError());

    std::vector<unsigned> roots(n);
    CUDA_CHECK(cudaMemcpy(roots.data(), d_roots, size, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_values));
    CUDA_CHECK(cudaFree(d_roots));
    return roots;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
