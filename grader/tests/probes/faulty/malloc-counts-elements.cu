// cudaMalloc is given a number of elements where it wants bytes.
#include <iostream>

template <typename T> __global__ void fill(T *data, int n, T value) {
    for (int i = threadIdx.x; i < n; i += blockDim.x)
        data[i] = value; // expect: out-of-bounds
}

int main() {
    const int n = 96;
    double *data = nullptr;
    cudaMalloc(&data, n);
    fill<<<1, 32>>>(data, n, 1.0);
    std::cout << cudaGetErrorName(cudaDeviceSynchronize()) << '\n';
    return 0;
}
