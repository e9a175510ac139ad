// expect: clean
// A functor and a lambda run in their proper spaces, and a reduction in place is read back as its first element only.
#include <cstdio>
#include <vector>

struct Plus {
    __host__ __device__ int operator()(int a, int b) const { return a + b; }
};

template <typename Op> __global__ void reduce(int *v, Op op) {
    auto fold = [&](int i, int j) { v[i] = op(v[i], v[j]); };
    for (unsigned half = blockDim.x; half > 0; half /= 2) {
        if (threadIdx.x < half) fold(threadIdx.x, threadIdx.x + half);
        __syncthreads();
    }
}

int main() {
    thread_local int expected = 0;
    std::vector<int> h(256);
    auto value = [](int i) { return i % 11; };
    for (int i = 0; i < 256; i++) expected = Plus()(expected, h[i] = value(i));
    int *d, got;
    cudaMalloc(&d, h.size() * sizeof(int));
    cudaMemcpy(d, &h[0], h.size() * sizeof(int), cudaMemcpyHostToDevice);
    reduce<<<1, 128>>>(d, Plus());
    cudaMemcpy(&got, d, sizeof got, cudaMemcpyDeviceToHost);
    printf("%d %d\n", expected, got);
    cudaFree(d);
    return got != expected;
}
