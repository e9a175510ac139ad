// Transposes an image on the GPU, with each pixel packed into a word.

#include <grader_host.h>

#include <cstring>

#include "kernel.cu"

grader::Image runOnGpu(const grader::Case& input) {
    grader::Image image = input.image();
    const int width = image.width, height = image.height;

    std::vector<unsigned> words(size_t(width) * height);
    for (size_t i = 0; i < words.size(); i++) memcpy(&words[i], &image.bytes[3 * i], 3);
    const size_t size = words.size() * sizeof(unsigned);

    unsigned *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, size));
    CUDA_CHECK(cudaMalloc(&d_out, size));
    CUDA_CHECK(cudaMemcpy(d_in, words.data(), size, cudaMemcpyHostToDevice));

    const int tileSize = 32;  // as in kernel.cu
    const dim3 grid((width + tileSize - 1) / tileSize, (height + tileSize - 1) / tileSize);
    const dim3 block(tileSize, 8);
    transpose<<<grid, block>>>(d_in, d_out, width, height);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(words.data(), d_out, size, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));

    for (size_t i = 0; i < words.size(); i++) memcpy(&image.bytes[3 * i], &words[i], 3);
    image.width = height;
    image.height = width;
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
