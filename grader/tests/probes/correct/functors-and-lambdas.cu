// Functors as kernel arguments, deduced template parameters, and lambdas inside a kernel.
#include <cstdio>

struct Scale {
    int by;
    __host__ __device__ int operator()(int x) const { return x * by; }
};
template <int K> struct Offset {
    __device__ int operator()(int x) const { return x + K; }
};

template <typename T, typename F> __global__ void apply(T *data, int n, F f) {
    auto index = [] { return blockIdx.x * blockDim.x + threadIdx.x; };
    auto twice = [&f](auto x) { return f(f(x)); };
    auto store = [=](int i) { if (i < n) data[i] = twice(data[i] + i); };
    store(index());
}

int main() {
    int h[10], *d;
    cudaMalloc(&d, sizeof h);
    cudaMemset(d, 0, sizeof h);
    apply<<<2, 8>>>(d, 10, Scale{3});
    apply<int, Offset<(8 >> 1)>><<<2, 8>>>(d, 10, {});
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d, host %d\n", h[0], h[1], h[9], Scale{3}(5));
    return 0;
}
