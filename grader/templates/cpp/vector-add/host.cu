// Adds two vectors on the GPU: allocate, copy, launch, copy back.

#include <grader_host.h>

#include "kernel.cu"

std::vector<float> runOnGpu(const grader::Case& input) {
    const std::vector<float> a = input.array<float>(0);
    const std::vector<float> b = input.array<float>(1);
    const int maxBlocks = input.integer("max_blocks");
    const int n = a.size();
    const size_t size = n * sizeof(float);

    // By custom, the name of a pointer to the device's memory starts with d_.
    float *d_a, *d_b, *d_c;
    CUDA_CHECK(cudaMalloc(&d_a, size));
    CUDA_CHECK(cudaMalloc(&d_b, size));
    CUDA_CHECK(cudaMalloc(&d_c, size));
    CUDA_CHECK(cudaMemcpy(d_a, a.data(), size, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemcpy(d_b, b.data(), size, cudaMemcpyHostToDevice));

    const int threads = 256;
    const int blocks = min((n + threads - 1) / threads, maxBlocks);
    vectorAdd<<<blocks, threads>>>(d_a, d_b, d_c, n);
    // A launch returns nothing, so ask whether it was refused.
    CUDA_CHECK(cudaGetLastError());

    // This copy waits for the kernel to end.
    std::vector<float> c(n);
    CUDA_CHECK(cudaMemcpy(c.data(), d_c, size, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_a));
    CUDA_CHECK(cudaFree(d_b));
    CUDA_CHECK(cudaFree(d_c));
    return c;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
