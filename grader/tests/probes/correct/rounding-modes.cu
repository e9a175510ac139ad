// Conversions and arithmetic in each of the four rounding modes, as exact bits.
#include <cstdio>
#define MODES(f, ...) printf(#f " %08x %08x %08x %08x\n", __float_as_uint(f##_rn(__VA_ARGS__)), \
    __float_as_uint(f##_rz(__VA_ARGS__)), __float_as_uint(f##_ru(__VA_ARGS__)), __float_as_uint(f##_rd(__VA_ARGS__)))

__global__ void modes(float third, int odd) {
    for (float x = -2.5f; x < 4; x += 2)
        printf("%.1f: %d %d %d %d %lld\n", x, __float2int_rn(x), __float2int_rz(x), __float2int_ru(x),
               __float2int_rd(x), __double2ll_rn(x));
    MODES(__int2float, odd);
    MODES(__double2float, -0.1);
    MODES(__fadd, third, 100.f);
    MODES(__fmul, third, -third);
    MODES(__fdiv, 2.f, 7.f);
    MODES(__fsqrt, third);
    MODES(__fmaf, third, third, 1.f);
}

int main() {
    modes<<<1, 1>>>(1.f / 3, 16777219);
    cudaDeviceSynchronize();
    return 0;
}
