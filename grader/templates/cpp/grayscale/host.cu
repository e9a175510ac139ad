// Turns an image grey on the GPU: allocate, copy, launch, copy back.

#include <grader_host.h>

#include "kernel.cu"

grader::Image runOnGpu(const grader::Case& input) {
    const grader::Image image = input.image();
    const int pixels = image.width * image.height;
    const float gain = input.number("gain");

    unsigned char *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, image.bytes.size()));
    CUDA_CHECK(cudaMalloc(&d_out, pixels));
    CUDA_CHECK(cudaMemcpy(d_in, image.bytes.data(), image.bytes.size(), cudaMemcpyHostToDevice));

    const int threads = 256;
    const int blocks = (pixels + threads - 1) / threads;
    grayscale<<<blocks, threads>>>(d_in, d_out, pixels, gain);
    CUDA_CHECK(cudaGetLastError());

    grader::Image grey{image.width, image.height, 1, std::vector<unsigned char>(pixels)};
    CUDA_CHECK(cudaMemcpy(grey.bytes.data(), d_out, pixels, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return grey;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
