// expect: clean
// A class template owns device memory, moves it safely and hands kernels a plain view.
#include <iostream>
#include <vector>
using namespace std;
#include <stdexcept>
#include <utility>
namespace gpu {
inline void check(cudaError_t e)
{
    if (e != cudaSuccess) throw runtime_error(cudaGetErrorString(e));
}

template <typename T> struct View {
    T *p;
    size_t n;
    __device__ T &operator[](size_t i) const { return p[i]; }
};

template <typename T> class Vector {
    View<T> v{nullptr, 0};
public:
    explicit Vector(size_t n) { check(cudaMalloc(&v.p, n * sizeof(T))); v.n = n; }
    Vector(const vector<T> &h) : Vector(h.size()) { check(cudaMemcpy(v.p, h.data(), bytes(), cudaMemcpyDefault)); }
    Vector(const Vector &o) : Vector(o.v.n) { check(cudaMemcpy(v.p, o.v.p, bytes(), cudaMemcpyDeviceToDevice)); }
    Vector(Vector &&o) noexcept { swap(v, o.v); }
    Vector &operator=(Vector o) { swap(v, o.v); return *this; }
    ~Vector() { cudaFree(v.p); }
    size_t bytes() const { return v.n * sizeof(T); }
    View<T> view() const { return v; }
    vector<T> host() const
    {
        vector<T> h(v.n);
        check(cudaMemcpy(h.data(), v.p, bytes(), cudaMemcpyDeviceToHost));
        return h;
    }
};

template <typename T> __global__ void add(View<T> a, View<T> b, View<T> c)
{
    size_t i = blockIdx.x * size_t(blockDim.x) + threadIdx.x;
    if (i < c.n) c[i] = a[i] + b[i];
}

template <typename T> Vector<T> operator+(const Vector<T> &a, const Vector<T> &b)
{
    Vector<T> c(a.view().n);
    add<T><<<(a.view().n + 63) / 64, 64>>>(a.view(), b.view(), c.view());
    check(cudaDeviceSynchronize());
    return c;
}
}

int main()
{
    vector<gpu::Vector<long long>> fib;
    fib.emplace_back(vector<long long>(70, 1));
    fib.push_back(fib[0]);
    for (int k = 2; k < 12; k++) fib.push_back(fib[k - 1] + fib[k - 2]);
    gpu::Vector<double> x(vector<double>(9, 0.5));
    x = x + x + x;
    cout << fib.back().host()[69] << " " << x.host()[8] << endl;
}
