// Blurs an image on the GPU, with a block for each tile.

#include <grader_host.h>

#include "kernel.cu"

grader::Image runOnGpu(const grader::Case& input) {
    grader::Image image = input.image();
    const int width = image.width, height = image.height;
    const int radius = input.integer("radius");
    const size_t size = image.bytes.size();

    uchar3 *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, size));
    CUDA_CHECK(cudaMalloc(&d_out, size));
    CUDA_CHECK(cudaMemcpy(d_in, image.bytes.data(), size, cudaMemcpyHostToDevice));

    const int tileSize = 16;  // as in kernel.cu
    const dim3 grid((width + tileSize - 1) / tileSize, (height + tileSize - 1) / tileSize);
    const dim3 block(tileSize, tileSize);
    const int side = tileSize + 2 * radius;
    const size_t sharedBytes = side * side * sizeof(uchar3);
    tiledBlur<<<grid, block, sharedBytes>>>(d_in, d_out, width, height, radius);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(image.bytes.data(), d_out, size, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
