// Blurs an image on the GPU, with a two-dimensional grid of two-dimensional blocks.

#include <grader_host.h>

#include "kernel.cu"

grader::Image runOnGpu(const grader::Case& input) {
    grader::Image image = input.image();
    const int width = image.width, height = image.height;
    const int radius = input.integer("radius");
    const size_t size = image.bytes.size();

    unsigned char *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, size));
    CUDA_CHECK(cudaMalloc(&d_out, size));
    CUDA_CHECK(cudaMemcpy(d_in, image.bytes.data(), size, cudaMemcpyHostToDevice));

    const dim3 block(32, 8);
    const int gridX = (width + block.x - 1) / block.x;
    const int gridY = (height + block.y - 1) / block.y;
    const dim3 grid(gridX, gridY);
    blur2d<<<grid, block>>>(d_in, d_out, width, height, radius);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(image.bytes.data(), d_out, size, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
