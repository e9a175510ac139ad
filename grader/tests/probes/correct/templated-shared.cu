// Static shared memory sized by a template, beside a dynamic buffer retyped by one.
#include <cstdio>

template <typename T> __device__ T *scratch() {
    extern __shared__ __align__(8) unsigned char raw[];
    return reinterpret_cast<T *>(raw);
}

template <typename T, unsigned N> __global__ void sum(T step, T *out) {
    __shared__ T first[N];
    T *s = scratch<T>();
    unsigned t = threadIdx.x;
    first[t] = step * t;
    __syncthreads();
    s[t] = first[N - 1 - t];
    for (unsigned half = N / 2; half; half >>= 1) {
        __syncthreads();
        if (t < half) s[t] += s[t + half];
    }
    if (t == 0) *out = s[0] + first[1];
}

template <typename T, unsigned N> T run(T step) {
    T h, *d;
    cudaMalloc(&d, sizeof(T));
    sum<T, N><<<1, N, N * sizeof(T)>>>(step, d);
    cudaMemcpy(&h, d, sizeof(T), cudaMemcpyDeviceToHost);
    cudaFree(d);
    return h;
}

int main() {
    printf("%d\n", run<int, 64>(3));
    printf("%.2f\n", run<double, 128>(0.25));
    return 0;
}
