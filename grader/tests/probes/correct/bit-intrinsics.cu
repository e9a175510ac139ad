// Counting, reversing, permuting and funnel-shifting bits, with zero and large shifts.
#include <cstdio>

__global__ void bits(unsigned a, unsigned b, int zero) {
    unsigned long long w = (unsigned long long)a << 20;
    printf("popc %d %d\n", __popc(a), __popcll(~w));
    printf("clz %d %d %d %d\n", __clz(a), __clz(zero), __clzll(w), __clzll(zero));
    printf("ffs %d %d %d\n", __ffs(a), __ffs(zero), __ffsll(w));
    printf("brev %08x %016llx\n", __brev(a), __brevll(w));
    printf("perm %08x %08x %08x\n", __byte_perm(a, b, 0x0123), __byte_perm(a, b, 0x7531), __byte_perm(a, b, 0x4400));
    for (unsigned s = 0; s <= 40; s += 20)
        printf("funnel %u: %08x %08x %08x %08x\n", s, __funnelshift_l(a, b, s), __funnelshift_lc(a, b, s),
               __funnelshift_r(a, b, s), __funnelshift_rc(a, b, s));
}

int main() {
    bits<<<1, 1>>>(0x12345678u, 0x9abcdef0u, 0);
    cudaDeviceSynchronize();
    return 0;
}
