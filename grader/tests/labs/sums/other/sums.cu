#include "course.h"

__global__ void addTo(float* total, const float* more) { total[blockIdx.x] += more[blockIdx.x]; }

int main(int argc, char** argv) {
    Options options = readOptions(argc, argv);
    std::vector<float> a = readInput(options, 0), b = readInput(options, 1);
    printf("The input length is %zu\n", a.size());

    float* both;
    cudaMalloc(&both, 2 * a.size() * sizeof(float));
    cudaMemcpy(both, a.data(), a.size() * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(both + a.size(), b.data(), b.size() * sizeof(float), cudaMemcpyHostToDevice);
    addTo<<<a.size(), 1>>>(both, both + a.size());
    cudaMemcpy(a.data(), both, a.size() * sizeof(float), cudaMemcpyDeviceToHost);
    cudaFree(both);

    submit(options, a);
}
