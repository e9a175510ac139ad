// Times two uploads and a kernel.

#include <grader_host.h>

#include <chrono>
#include <cstdio>
#include <cstring>

#include "kernel.cu"

std::vector<unsigned> runOnGpu(const grader::Case& input) {
    const std::vector<unsigned> values = input.array<unsigned>(0);
    const int rounds = input.integer("rounds");
    const int n = values.size();
    const size_t size = n * sizeof(unsigned);
    const int threads = 256;
    const int blocks = (n + threads - 1) / threads;

    unsigned *pinned, *d_in, *d_out;
    long long* d_cycles;
    CUDA_CHECK(cudaMallocHost(&pinned, size));
    CUDA_CHECK(cudaMalloc(&d_in, size));
    CUDA_CHECK(cudaMalloc(&d_out, size));
    CUDA_CHECK(cudaMalloc(&d_cycles, blocks * sizeof(long long)));
    memcpy(pinned, values.data(), size);

    cudaEvent_t before, between, after, start, stop;
    for (cudaEvent_t* event : {&before, &between, &after, &start, &stop}) {
        CUDA_CHECK(cudaEventCreate(event));
    }

    // The same upload twice, to compare the two kinds of memory.
    CUDA_CHECK(cudaEventRecord(before));
    CUDA_CHECK(cudaMemcpyAsync(d_in, values.data(), size, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaEventRecord(between));
    CUDA_CHECK(cudaMemcpyAsync(d_in, pinned, size, cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaEventRecord(after));

    // A warm-up.
    scramble<<<blocks, threads>>>(d_in, d_out, d_cycles, n, rounds);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaDeviceSynchronize());

    const auto began = std::chrono::steady_clock::now();
    CUDA_CHECK(cudaEventRecord(start));
    scramble<<<blocks, threads>>>(d_in, d_out, d_cycles, n, rounds);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaEventRecord(stop));
    CUDA_CHECK(cudaDeviceSynchronize());
    const auto ended = std::chrono::steady_clock::now();
    const double byClock = std::chrono::duration<double, std::milli>(ended - began).count();

    std::vector<unsigned> hashes(n);
    std::vector<long long> cycles(blocks);
    CUDA_CHECK(cudaMemcpy(hashes.data(), d_out, size, cudaMemcpyDeviceToHost));
    CUDA_CHECK(cudaMemcpy(cycles.data(), d_cycles, blocks * sizeof(long long), cudaMemcpyDeviceToHost));
    long long slowest = 0;
    for (long long ofBlock : cycles) slowest = max(slowest, ofBlock);

    // An event has a time only once the stream has reached it.
    CUDA_CHECK(cudaEventSynchronize(stop));
    float fromPageable, fromPinned, byEvents;
    CUDA_CHECK(cudaEventElapsedTime(&fromPageable, before, between));
    CUDA_CHECK(cudaEventElapsedTime(&fromPinned, between, after));
    CUDA_CHECK(cudaEventElapsedTime(&byEvents, start, stop));
    if (input.integer("print") == 1) {
        printf("upload: %.3f ms pageable, %.3f ms pinned\n", fromPageable, fromPinned);
        printf("kernel: %.3f ms by events, %.3f ms by the clock; slowest block: %lld cycles\n",
               byEvents, byClock, slowest);
    }

    for (cudaEvent_t event : {before, between, after, start, stop}) {
        CUDA_CHECK(cudaEventDestroy(event));
    }
    CUDA_CHECK(cudaFreeHost(pinned));
    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    CUDA_CHECK(cudaFree(d_cycles));
    return hashes;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
