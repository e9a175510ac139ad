// Blurs an image on the GPU: allocate, copy, launch, copy back.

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

    const int threads = 256, rows = 16;  // as in kernel.cu
    // The threads at either end of a block only help their neighbours.
    const int columns = threads - 2 * radius;
    const dim3 grid((width + columns - 1) / columns, (height + rows - 1) / rows);
    gpuBlur<<<grid, threads>>>(d_in, d_out, width, height, radius);
    CUDA_CHECK(cudaGetLastError());
    CUDA_CHECK(cudaMemcpy(image.bytes.data(), d_out, size, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
