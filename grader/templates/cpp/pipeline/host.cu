// Sends an array through the GPU in chunks, so that uploads, kernels and downloads can overlap.

#include <grader_host.h>

#include <cstring>

#include "kernel.cu"

std::vector<unsigned> runOnGpu(const grader::Case& input) {
    const std::vector<unsigned> values = input.array<unsigned>(0);
    const int n = values.size(), chunk = input.integer("chunk");
    const size_t size = n * sizeof(unsigned);

    unsigned *pinned_in, *pinned_out, *d_in, *d_out;
    CUDA_CHECK(cudaMallocHost(&pinned_in, size));
    CUDA_CHECK(cudaMallocHost(&pinned_out, size));
    CUDA_CHECK(cudaMalloc(&d_in, size));
    CUDA_CHECK(cudaMalloc(&d_out, size));
    memcpy(pinned_in, values.data(), size);

    cudaStream_t uploads, kernels, downloads;
    for (cudaStream_t* stream : {&uploads, &kernels, &downloads}) CUDA_CHECK(cudaStreamCreate(stream));
    cudaEvent_t uploaded, computed;
    for (cudaEvent_t* event : {&uploaded, &computed}) CUDA_CHECK(cudaEventCreate(event));

    const int chunks = (n + chunk - 1) / chunk;
    for (int index = 0; index < chunks; index++) {
        const int first = index * chunk, end = min(n, first + chunk);
        const size_t bytes = (end - first) * sizeof(unsigned);

        CUDA_CHECK(cudaMemcpyAsync(d_in + first, pinned_in + first, bytes, cudaMemcpyHostToDevice, uploads));
        CUDA_CHECK(cudaEventRecord(uploaded, uploads));

        CUDA_CHECK(cudaStreamWaitEvent(kernels, uploaded));
        const int count = end - first;
        squareRoots<<<(count + 255) / 256, 256, 0, kernels>>>(d_in + first, d_out + first, count);
        CUDA_CHECK(cudaGetLastError());
        CUDA_CHECK(cudaEventRecord(computed, kernels));

        CUDA_CHECK(cudaStreamWaitEvent(downloads, computed));
        CUDA_CHECK(cudaMemcpyAsync(pinned_out + first, d_out + first, bytes, cudaMemcpyDeviceToHost, downloads));
    }

    CUDA_CHECK(cudaDeviceSynchronize());
    const std::vector<unsigned> roots(pinned_out, pinned_out + n);

    for (cudaEvent_t event : {uploaded, computed}) CUDA_CHECK(cudaEventDestroy(event));
    for (cudaStream_t stream : {uploads, kernels, downloads}) CUDA_CHECK(cudaStreamDestroy(stream));
    CUDA_CHECK(cudaFreeHost(pinned_in));
    CUDA_CHECK(cudaFreeHost(pinned_out));
    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return roots;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
