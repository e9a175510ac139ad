// High and 24-bit products, absolute differences, halving adds and packed bytes.
#include <cstdio>
#include <climits>

__global__ void integers(int a, int b, int top) {
    unsigned u = a, v = b;
    printf("mulhi %d %u\n", __mulhi(a, b), __umulhi(u, v));
    printf("mul64hi %lld %llu\n", __mul64hi(a * 4000000000ll, b * 4000000000ll), __umul64hi(~0ull, v));
    printf("mul24 %d %u\n", __mul24(a, 3), __umul24(v, 5));
    printf("sad %u %u\n", __sad(a, b, 1), __usad(u, v, 1));
    printf("hadd %d %d %u %u\n", __hadd(top, top - 1), __rhadd(top, top - 1), __uhadd(u, u + 1), __urhadd(u, u + 1));
    printf("packed %08x %08x %u\n", __vadd4(u, v), __vaddus4(u, v), __vsadu4(u, v));
    printf("dp4a %d %u\n", __dp4a(a, b, 10), __dp4a(u, v, 10u));
}

int main() {
    integers<<<1, 1>>>(-123456789, 987654321, INT_MAX);
    cudaDeviceSynchronize();
    return 0;
}
