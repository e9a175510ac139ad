// Blurs an image on the GPU: allocate, copy, launch once for each level, copy back.

#include <grader_host.h>

#include "kernel.cu"

grader::Image runOnGpu(const grader::Case& input) {
    grader::Image image = input.image();
    const int level = input.integer("level");
    const int radius = input.integer("radius");
    const size_t size = image.bytes.size();

    unsigned char *d_in, *d_out;
    CUDA_CHECK(cudaMalloc(&d_in, size));
    CUDA_CHECK(cudaMalloc(&d_out, size));
    CUDA_CHECK(cudaMemcpy(d_in, image.bytes.data(), size, cudaMemcpyHostToDevice));

    const int pixels = image.width * image.height;
    const int threads = 256;
    const int blocks = (pixels + threads - 1) / threads;
    const dim3 grid(blocks, 1, 1);
    const dim3 block(threads, 1, 1);

    for (int pass = 0; pass < level; pass++) {
        if (pass > 0) {
            CUDA_CHECK(cudaMemcpy(d_in, d_out, size, cudaMemcpyDeviceToDevice));
        }
        gpuBlur<<<grid, block>>>(d_in, d_out, image.width, image.height, radius);
        CUDA_CHECK(cudaGetLastError());
    }
    CUDA_CHECK(cudaMemcpy(image.bytes.data(), d_out, size, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return image;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
