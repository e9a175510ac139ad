// Warp scans by shuffle on floats, doubles and 64-bit integers.
#include <cstdio>

template <class T> __device__ __forceinline__ T scan(T v) {
    for (int d = 1; d < warpSize; d <<= 1) {
        T below = __shfl_up_sync(~0u, v, d);
        if (threadIdx.x % warpSize >= d) v += below;
    }
    return v;
}

__global__ void scans() {
    float f = scan(threadIdx.x * 0.5f);
    double d = scan(1e10 + threadIdx.x);
    long long l = scan(-((long long)threadIdx.x << 33));
    unsigned long long u = __shfl_xor_sync(~0u, 1ull << threadIdx.x, 1);
    if (threadIdx.x == 50) printf("%.1f %.0f %lld %llx\n", f, d, l, u);
}

int main() {
    scans<<<1, 64>>>();
    cudaDeviceSynchronize();
    return 0;
}
