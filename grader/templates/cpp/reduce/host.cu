// Sums integers on the GPU, in rounds: the blocks' sums of one round are the values of the next.

#include <grader_host.h>

#include "kernel.cu"

std::vector<long long> runOnGpu(const grader::Case& input) {
    const std::vector<long long> values = input.array<long long>(0);
    int n = values.size();

    long long* d_values;
    CUDA_CHECK(cudaMalloc(&d_values, n * sizeof(long long)));
    CUDA_CHECK(cudaMemcpy(d_values, values.data(), n * sizeof(long long), cudaMemcpyHostToDevice));

    const int threads = 192;  // as in kernel.cu
    while (n > 1) {
        const int blocks = (n + threads - 1) / threads;
        long long* d_sums;
        CUDA_CHECK(cudaMalloc(&d_sums, blocks * sizeof(long long)));
        sumBlocks<<<blocks, threads>>>(d_values, d_sums, n);
        CUDA_CHECK(cudaGetLastError());

        // cudaFree waits for the kernel to end.
        CUDA_CHECK(cudaFree(d_values));
        d_values = d_sums;
        n = blocks;
    }

    long long total;
    CUDA_CHECK(cudaMemcpy(&total, d_values, sizeof(long long), cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaFree(d_values));
    return {total};
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
