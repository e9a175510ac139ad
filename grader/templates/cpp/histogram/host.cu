// Counts the shades of a grey image on the GPU.

#include <grader_host.h>

#include "kernel.cu"

std::vector<unsigned> runOnGpu(const grader::Case& input) {
    const grader::Image image = input.image();
    const int n = image.bytes.size();
    std::vector<unsigned> bins(256);
    const size_t binsSize = bins.size() * sizeof(unsigned);

    unsigned char* d_in;
    unsigned* d_bins;
    CUDA_CHECK(cudaMalloc(&d_in, n));
    CUDA_CHECK(cudaMalloc(&d_bins, binsSize));
    CUDA_CHECK(cudaMemcpy(d_in, image.bytes.data(), n, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMemset(d_bins, 0, binsSize));

    const int threads = 128;
    const int pixelsPerBlock = 64 * threads;
    const int blocks = (n + pixelsPerBlock - 1) / pixelsPerBlock;
    histogram<<<blocks, threads>>>(d_in, d_bins, n);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(bins.data(), d_bins, binsSize, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_bins));
    return bins;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
