#include "course.h"

__global__ void add(const float* a, const float* b, float* sum, int length) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < length) sum[i] = a[i] + b[i];
}

int main(int argc, char** argv) {
    Options options = readOptions(argc, argv);
    std::vector<float> a = readInput(options, 0), b = readInput(options, 1), sum(a.size());
    printf("The input length is %zu\n", a.size());

    const size_t bytes = a.size() * sizeof(float);
    float *d_a, *d_b, *d_sum;
    cudaMalloc(&d_a, bytes);
    cudaMalloc(&d_b, bytes);
    cudaMalloc(&d_sum, bytes);
    cudaMemcpy(d_a, a.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b.data(), bytes, cudaMemcpyHostToDevice);

    add<<<(a.size() + 63) / 64, 64>>>(d_a, d_b, d_sum, a.size());

    cudaMemcpy(sum.data(), d_sum, bytes, cudaMemcpyDeviceToHost);
    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_sum);

    submit(options, sum);
}
