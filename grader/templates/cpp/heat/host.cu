// Lets heat spread through a plate on the GPU, with one launch for each step.

#include <grader_host.h>

#include "kernel.cu"

grader::Matrix<float> runOnGpu(const grader::Case& input) {
    grader::Matrix<float> plate = input.matrix<float>(0);
    const int steps = input.integer("steps");
    const int width = plate.width, height = plate.height;
    const size_t size = plate.values.size() * sizeof(float);

    float* plates[2];
    CUDA_CHECK(cudaMalloc(&plates[0], size));
    CUDA_CHECK(cudaMalloc(&plates[1], size));
    CUDA_CHECK(cudaMemcpy(plates[0], plate.values.data(), size, cudaMemcpyHostToDevice));

    const dim3 block(16, 16);
    const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    for (int step = 0; step < steps; step++) {
        heatStep<<<grid, block>>>(plates[step % 2], plates[1 - step % 2], width, height);
        CUDA_CHECK(cudaGetLastError());
    }

    CUDA_CHECK(cudaMemcpy(plate.values.data(), plates[steps % 2], size, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(plates[0]));
    CUDA_CHECK(cudaFree(plates[1]));
    return plate;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
