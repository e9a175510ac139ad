// Evens out the rows of a grey image, with launches that are sized for the device at hand.

#include <grader_host.h>

#include "kernel.cu"

grader::Image runOnGpu(const grader::Case& input) {
    grader::Image image = input.image();
    const int width = image.width, height = image.height;
    const size_t size = image.bytes.size();

    int device, limit, warp, multiprocessors;
    CUDA_CHECK(cudaGetDevice(&device));
    CUDA_CHECK(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxThreadsPerBlock, device));
    CUDA_CHECK(cudaDeviceGetAttribute(&warp, cudaDevAttrWarpSize, device));
    CUDA_CHECK(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));

    unsigned char *d_in, *d_out;
    int* d_brightest;
    CUDA_CHECK(cudaMalloc(&d_in, size));
    CUDA_CHECK(cudaMalloc(&d_brightest, height * sizeof(int)));
    CUDA_CHECK(cudaMalloc(&d_out, size));
    CUDA_CHECK(cudaMemcpy(d_in, image.bytes.data(), size, cudaMemcpyHostToDevice));

    // A block for each row, with a thread for each pixel as far as the device allows.
    const int rowThreads = min((width + warp - 1) / warp * warp, limit);
    rowMax<<<height, rowThreads>>>(d_in, d_brightest, width);
    CUDA_CHECK(cudaGetLastError());

    // This kernel loops over the image, so its shape depends on the device alone.
    int minGridSize, threads;
    CUDA_CHECK(cudaOccupancyMaxPotentialBlockSize(&minGridSize, &threads, stretch, 0, 0));
    int resident;
    CUDA_CHECK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, stretch, threads, 0));
    const int blocks = multiprocessors * resident;
    stretch<<<blocks, threads>>>(d_in, d_brightest, d_out, width, height);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(image.bytes.data(), d_out, size, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_brightest));
    CUDA_CHECK(cudaFree(d_out));
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
