// Counts a letter in a text: the GPU counts block by block, and the host adds up the blocks.

#include <grader_host.h>

#include "kernel.cu"

std::vector<unsigned int> runOnGpu(const grader::Case& input) {
    const std::vector<unsigned char> text = input.array<unsigned char>(0);
    const int length = text.size();
    const int letter = input.integer("letter");

    const int threads = 256;
    const int blocks = (length + threads - 1) / threads;

    unsigned char* d_text;
    CUDA_CHECK(cudaMalloc(&d_text, length));
    CUDA_CHECK(cudaMemcpy(d_text, text.data(), length, cudaMemcpyHostToDevice));

    std::vector<unsigned int> counts(blocks);
    const size_t countsSize = counts.size() * sizeof(unsigned int);
    unsigned int* d_counts;
    CUDA_CHECK(cudaMalloc(&d_counts, countsSize));

    countChars<<<blocks, threads>>>(d_text, d_counts, length, letter);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(counts.data(), d_counts, countsSize, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_text));
    CUDA_CHECK(cudaFree(d_counts));

    unsigned int total = 0;
    for (unsigned int count : counts) total += count;
    return {total};
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
