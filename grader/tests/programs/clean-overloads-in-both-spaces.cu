// expect: clean
// Host code and device code use the same names, and every call stays on its own side.
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <limits>
#include <utility>
using namespace std;

struct Cell { int v; Cell() : v(1) {} __device__ Cell(int v) : v(v) {} };
int twice(double x) { return 2 * x; } __device__ int twice(int x) { return 2 * x; }
constexpr int squared(int x) { return x * x; }
constexpr float largest = numeric_limits<float>::max();
constexpr int nine = squared(3);
template <class T> __host__ __device__ T clamped(T x, T top);
template <class T> __host__ __device__ T clamped(T x, T top) { return x < top ? x : top; }

template <class T>
struct Sum {
    T total = 0;
    __device__ void operator+=(T x) { total += x; }
};

__global__ void mix(int *out, size_t n, float x) {
    unsigned t = threadIdx.x;
    auto shifted = [&](int by) { return twice(by) + nine; };
    Sum<int> sum, copy = sum;
    sum += min(nine, 4) + max(t, 2u) + min(n, size_t(3)) + max(x, 1.0f) + min(2.0, 3.0 * x) + min(1LL, 2LL * t);
    sum += abs(-nine) + sqrt(x * x) + pow(x, 2) + isnan(x) + (x < largest);
    out[t] = clamped(move(sum.total), 99) + shifted(Cell(t).v) + copy.total;
}

int main() {
    int *d, h[4];
    bool *flags;
    cudaMalloc(&d, sizeof h);
    cudaMalloc(&flags, 4);
    cudaMemset(flags, true, 4);
    cudaMemset(d, 0xffffffffu, sizeof h);
    auto kernel = mix;
    kernel<<<1, 4>>>(d, 4, 2);
    cudaMemcpy(h, d, sizeof h, cudaMemcpyDeviceToHost);
    printf("%d %d %d\n", h[0], h[3], clamped(twice(1.5) + Cell().v, max(9, h[0])));
    cudaFree(d);
    cudaFree(flags);
}
