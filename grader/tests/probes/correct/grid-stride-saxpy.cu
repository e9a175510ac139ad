// A grid-stride loop updates an array in place, launch after launch.
#include <iostream>
#include <vector>

__global__ void saxpy(size_t n, float a, const float *__restrict__ x, float *__restrict__ y) {
    for (size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        y[i] = a * __ldg(&x[i]) + y[i];
}

int main() {
    std::vector<float> v(777);
    for (size_t i = 0; i < v.size(); ++i) v[i] = float(i % 50);
    const size_t bytes = v.size() * sizeof(float);
    float *x = nullptr, *y = nullptr;
    cudaMalloc(&x, bytes);
    cudaMalloc(&y, bytes);
    cudaMemcpy(x, v.data(), bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(y, x, bytes, cudaMemcpyDeviceToDevice);
    for (int blocks = 1; blocks <= 3; ++blocks) saxpy<<<blocks, 48>>>(v.size(), 0.25f, x, y);
    cudaMemcpy(v.data(), y, bytes, cudaMemcpyDeviceToHost);
    std::cout << v[1] << ' ' << v[49] << ' ' << v.back() << std::endl;
    return 0;
}
