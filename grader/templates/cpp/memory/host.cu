// Calibrates a frame on the GPU.

#include <grader_host.h>

#include "kernel.cu"

grader::Matrix<int> runOnGpu(const grader::Case& input) {
    grader::Matrix<int> frame = input.matrix<int>(0);
    const std::vector<int> gains = input.array<int>(1), offsets = input.array<int>(2);
    const int width = frame.width, height = frame.height;
    const size_t rowBytes = width * sizeof(int);

    int *d_in, *d_out;
    size_t pitch;
    CUDA_CHECK(cudaMallocPitch(&d_in, &pitch, rowBytes, height));
    CUDA_CHECK(cudaMallocPitch(&d_out, &pitch, rowBytes, height));
    CUDA_CHECK(cudaMemcpy2D(d_in, pitch, frame.values.data(), rowBytes, rowBytes, height, cudaMemcpyHostToDevice));

    int *d_gains, *d_offsets;
    CUDA_CHECK(cudaMalloc(&d_gains, width * sizeof(int)));
    CUDA_CHECK(cudaMemcpy(d_gains, gains.data(), width * sizeof(int), cudaMemcpyHostToDevice));
    CUDA_CHECK(cudaMalloc(&d_offsets, height * sizeof(int)));
    CUDA_CHECK(cudaMemcpy(d_offsets, offsets.data(), height * sizeof(int), cudaMemcpyHostToDevice));

    const Calibration calibration = {d_gains, d_offsets};
    Calibration* d_calibration;
    CUDA_CHECK(cudaMalloc(&d_calibration, sizeof calibration));
    CUDA_CHECK(cudaMemcpy(d_calibration, &calibration, sizeof calibration, cudaMemcpyHostToDevice));

    const dim3 block(32, 8);
    const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    calibrate<<<grid, block>>>(d_in, d_out, pitch, d_calibration, width, height);
    CUDA_CHECK(cudaGetLastError());

    CUDA_CHECK(cudaMemcpy2D(frame.values.data(), rowBytes, d_out, pitch, rowBytes, height, cudaMemcpyDeviceToHost));

    CUDA_CHECK(cudaFree(d_gains));
    CUDA_CHECK(cudaFree(d_calibration));
    CUDA_CHECK(cudaFree(d_offsets));
    CUDA_CHECK(cudaFree(d_in));
    CUDA_CHECK(cudaFree(d_out));
    return frame;
}

int main(int argc, char** argv) { return grader::run(argc, argv, runOnGpu); }
