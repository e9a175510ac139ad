// A prefix sum on the GPU: scan each block, scan the blocks' totals, and add the carries.

#include <grader_host.h>

#include "kernel.cu"

// Both pointers are to `n` values in the device's memory.
void scanOnGpu(const unsigned int* d_in, unsigned int* d_out, int n) {
    const int threads = 128;  // as in kernel.cu
    const int blocks = (n + threads - 1) / threads;

    unsigned int* d_totals;
    CUDA_CHECK(cudaMalloc(&d_totals, blocks * sizeof(unsigned int)));
    scanBlocks<<<blocks, threads>>>(d_in, d_out, d_totals, n);
    CUDA_CHECK(cudaGetLastError());

    if (blocks > 1) {
        unsigned int* d_scannedTotals;
        CUDA_CHECK(cudaMalloc(&d_scannedTotals, blocks * sizeof(unsigned int)));
        scanOnGpu(d_totals, d_scannedTotals, blocks);

        addCarry<<<blocks, threads>>>(d_scannedTotals, d_out, n);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaFree(d_scannedTotals));
    }
    CUDA_CHECK(cudaFree(d_totals));
}

std::vector<unsigned int> runOnGpu(const grader::Case& input) {
    std::vector<unsigned int> values = input.array<unsigned int>(0);
    const int n = values.size();
    const size_t size = n * sizeof(unsigned int);

    unsigned int *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, size));
    CUDA_CHECK(cudaMalloc(&d_out, size));
    CUDA_CHECK(cudaMemcpy(d_in, values.data(), size, cudaMemcpyHostToDevice));

    scanOnGpu(d_in, d_out, n);
    CUDA_CHECK(cudaMemcpy(values.data(), d_out, size, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return values;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
