// The __reduce_*_sync family, signed and unsigned, over a warp and over half of one.
#include <cstdio>

__global__ void reduce() {
    const unsigned m = 0xffffffff;
    int v = (int)threadIdx.x * 3 - 20;
    unsigned u = v, bits = (1u << threadIdx.x % 7) | 0x100;
    int sum = __reduce_add_sync(m, v), lo = __reduce_min_sync(m, v), hi = __reduce_max_sync(m, v);
    unsigned ulo = __reduce_min_sync(m, u), uhi = __reduce_max_sync(m, u);
    unsigned a = __reduce_and_sync(m, bits), o = __reduce_or_sync(m, bits), x = __reduce_xor_sync(m, bits);
    if (threadIdx.x % 2) {
        unsigned odd = __reduce_add_sync(0xaaaaaaaa, threadIdx.x);
        if (threadIdx.x == 1) printf("%d %d %d\n%u %u\n%x %x %x\n%u\n", sum, lo, hi, ulo, uhi, a, o, x, odd);
    }
}

int main() {
    reduce<<<1, 32>>>();
    cudaDeviceSynchronize();
    return 0;
}
