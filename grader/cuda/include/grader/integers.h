// Integer intrinsics, and min and max with CUDA's mixed overloads.
#pragma once

#define GRADER_MIN_MAX(R, A, B)                                           \
    GRADER_FUNCTION(R min(A a, B b), { return (R)a < (R)b ? a : b; }) \
    GRADER_FUNCTION(R max(A a, B b), { return (R)a > (R)b ? a : b; })
#define GRADER_MIXED_MIN_MAX(T)                \
    GRADER_MIN_MAX(T, T, T)                    \
    GRADER_MIN_MAX(unsigned T, unsigned T, T)  \
    GRADER_MIN_MAX(unsigned T, T, unsigned T)  \
    GRADER_MIN_MAX(unsigned T, unsigned T, unsigned T)
GRADER_MIXED_MIN_MAX(int)
GRADER_MIXED_MIN_MAX(long)
GRADER_MIXED_MIN_MAX(long long)

#define GRADER_NAMED_MIN_MAX(prefix, T)                                \
    GRADER_FUNCTION(T prefix##min(T a, T b), { return min(a, b); })    \
    GRADER_FUNCTION(T prefix##max(T a, T b), { return max(a, b); })
GRADER_NAMED_MIN_MAX(u, unsigned)
GRADER_NAMED_MIN_MAX(ll, long long)
GRADER_NAMED_MIN_MAX(ull, unsigned long long)

GRADER_FUNCTION(int __popc(unsigned x), { return __builtin_popcount(x); })
GRADER_FUNCTION(int __popcll(unsigned long long x), { return __builtin_popcountll(x); })
GRADER_FUNCTION(int __clz(int x), { return x ? __builtin_clz(x) : 32; })
GRADER_FUNCTION(int __clzll(long long x), { return x ? __builtin_clzll(x) : 64; })
GRADER_FUNCTION(int __ffs(int x), { return __builtin_ffs(x); })
GRADER_FUNCTION(int __ffsll(long long x), { return __builtin_ffsll(x); })
GRADER_FUNCTION(unsigned long long __brevll(unsigned long long x), {
    unsigned long long reversed = 0;
    for (int bit = 0; bit < 64; bit++) reversed = reversed << 1 | (x >> bit & 1);
    return reversed;
})
GRADER_FUNCTION(unsigned __brev(unsigned x), { return __brevll(x) >> 32; })
GRADER_FUNCTION(unsigned __byte_perm(unsigned x, unsigned y, unsigned selector), {
    unsigned result = 0;
    for (int byte = 0; byte < 4; byte++) result |= (join(y, x) >> 8 * (selector >> 4 * byte & 7) & 255) << 8 * byte;
    return result;
})
GRADER_FUNCTION(unsigned __funnelshift_l(unsigned lo, unsigned hi, unsigned by), { return join(hi, lo) << (by & 31) >> 32; })
GRADER_FUNCTION(unsigned __funnelshift_lc(unsigned lo, unsigned hi, unsigned by), { return join(hi, lo) << min(by, 32u) >> 32; })
GRADER_FUNCTION(unsigned __funnelshift_r(unsigned lo, unsigned hi, unsigned by), { return join(hi, lo) >> (by & 31); })
GRADER_FUNCTION(unsigned __funnelshift_rc(unsigned lo, unsigned hi, unsigned by), { return join(hi, lo) >> min(by, 32u); })

GRADER_FUNCTION(int __mul24(int a, int b), { return (a << 8 >> 8) * (b << 8 >> 8); })
GRADER_FUNCTION(unsigned __umul24(unsigned a, unsigned b), { return (a & 0xffffff) * (b & 0xffffff); })
GRADER_FUNCTION(int __mulhi(int a, int b), { return (long long)a * b >> 32; })
GRADER_FUNCTION(unsigned __umulhi(unsigned a, unsigned b), { return (unsigned long long)a * b >> 32; })
GRADER_FUNCTION(long long __mul64hi(long long a, long long b), { return (__int128)a * b >> 64; })
GRADER_FUNCTION(unsigned long long __umul64hi(unsigned long long a, unsigned long long b), { return (unsigned __int128)a * b >> 64; })
GRADER_FUNCTION(unsigned __sad(int a, int b, unsigned sum), { return sum + (max(a, b) - min(a, b)); })
GRADER_FUNCTION(unsigned __usad(unsigned a, unsigned b, unsigned sum), { return sum + (max(a, b) - min(a, b)); })
GRADER_FUNCTION(int __hadd(int a, int b), { return ((long long)a + b) >> 1; })
GRADER_FUNCTION(int __rhadd(int a, int b), { return ((long long)a + b + 1) >> 1; })
GRADER_FUNCTION(unsigned __uhadd(unsigned a, unsigned b), { return ((unsigned long long)a + b) >> 1; })
GRADER_FUNCTION(unsigned __urhadd(unsigned a, unsigned b), { return ((unsigned long long)a + b + 1) >> 1; })

#define GRADER_DOT(T, Byte)                                                                   \
    GRADER_FUNCTION(T __dp4a(T a, T b, T sum), {                                              \
        for (int shift = 0; shift < 32; shift += 8) sum += (Byte)(a >> shift) * (Byte)(b >> shift); \
        return sum;                                                                           \
    })
GRADER_DOT(int, signed char)
GRADER_DOT(unsigned, unsigned char)

// Four unsigned bytes at a time.
#define GRADER_BYTEWISE(name, byte)                                    \
    GRADER_FUNCTION(unsigned name(unsigned x, unsigned y), {           \
        unsigned result = 0;                                           \
        for (int shift = 0; shift < 32; shift += 8) {                  \
            int a = x >> shift & 255, b = y >> shift & 255;            \
            result |= unsigned((byte) & 255) << shift;                 \
        }                                                              \
        return result;                                                 \
    })
GRADER_BYTEWISE(__vadd4, a + b)
GRADER_BYTEWISE(__vsub4, a - b)
GRADER_BYTEWISE(__vaddus4, min(a + b, 255))
GRADER_BYTEWISE(__vsubus4, max(a - b, 0))
GRADER_BYTEWISE(__vminu4, min(a, b))
GRADER_BYTEWISE(__vmaxu4, max(a, b))
GRADER_BYTEWISE(__vavgu4, (a + b + 1) / 2)
GRADER_BYTEWISE(__vabsdiffu4, abs(a - b))
GRADER_FUNCTION(unsigned __vsadu4(unsigned x, unsigned y), { return __dp4a(__vabsdiffu4(x, y), 0x01010101u, 0u); })
