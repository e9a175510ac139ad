// A float of 16 bits and its pair. cuda_fp16.h and cuda_bf16.h each include this, with their names as macros.
// Every operation is done in doubles, and rounded once.
#pragma GCC system_header

#include <cuda_runtime.h>

#include <type_traits>

#ifndef GRADER_ROUNDINGS
#define GRADER_ROUNDINGS(X, ...) X(_rn, 0, __VA_ARGS__) X(_rz, 1, __VA_ARGS__) X(_rd, 2, __VA_ARGS__) X(_ru, 3, __VA_ARGS__)
#define GRADER_JOIN(one, other) GRADER_JOINED(one, other)
#define GRADER_JOINED(one, other) one##other
// libraries/halves.cpp has these. The roundings are numbered as above.
namespace __grader {
unsigned short half_bits(double value, int fraction, int rounding);
float half_value(unsigned short bits, int fraction);
double half_to_whole(float value, int rounding, double least, double most);
}  // namespace __grader
#endif

struct __align__(2) GRADER_JOIN(GRADER_ONE, _raw) { unsigned short x; };
struct __align__(4) GRADER_JOIN(GRADER_TWO, _raw) { unsigned short x, y; };

struct __align__(2) GRADER_ONE {
    unsigned short __x;

    GRADER_ONE() = default;
    constexpr GRADER_ONE(const GRADER_JOIN(GRADER_ONE, _raw)& raw) : __x(raw.x) {}
    template <class T, std::enable_if_t<std::is_arithmetic<T>::value, int> = 0>
    GRADER_ONE(T value) : __x(__grader::half_bits(value, GRADER_FRACTION, 0)) {}
    operator float() const { return __grader::half_value(__x, GRADER_FRACTION); }
    operator GRADER_JOIN(GRADER_ONE, _raw)() const { return {__x}; }
};

struct __align__(4) GRADER_TWO {
    GRADER_ONE x, y;

    GRADER_TWO() = default;
    constexpr GRADER_TWO(const GRADER_ONE& x, const GRADER_ONE& y) : x(x), y(y) {}
};

// Conversions.

inline GRADER_ONE GRADER_NAME(__ushort_as_, )(unsigned short bits) { return GRADER_JOIN(GRADER_ONE, _raw){bits}; }
inline GRADER_ONE GRADER_NAME(__short_as_, )(short bits) { return GRADER_NAME(__ushort_as_, )(bits); }
inline unsigned short GRADER_NAME(__, _as_ushort)(GRADER_ONE value) { return value.__x; }
inline short GRADER_NAME(__, _as_short)(GRADER_ONE value) { return value.__x; }
inline GRADER_ONE GRADER_NAME(__float2, )(float value) { return value; }
inline GRADER_ONE GRADER_NAME(__double2, )(double value) { return value; }
inline float GRADER_NAME(__, 2float)(GRADER_ONE value) { return value; }

#define GRADER_FROM(suffix, rounding, name, T)                                                             \
    inline GRADER_ONE GRADER_NAME(__##name##2, suffix)(T value) {                                          \
        return GRADER_NAME(__ushort_as_, )(__grader::half_bits(value, GRADER_FRACTION, rounding));         \
    }
#define GRADER_WHOLE(suffix, rounding, name, T, least, most)                                               \
    GRADER_FROM(suffix, rounding, name, T)                                                                 \
    inline T GRADER_NAME(__, 2##name##suffix)(GRADER_ONE value) {                                          \
        const double whole = __grader::half_to_whole(value, rounding, least, most);                        \
        return whole == double(most) ? most : static_cast<T>(whole);                                       \
    }
GRADER_ROUNDINGS(GRADER_FROM, float, float)
GRADER_ROUNDINGS(GRADER_WHOLE, short, short, SHRT_MIN, SHRT_MAX)
GRADER_ROUNDINGS(GRADER_WHOLE, ushort, unsigned short, 0, USHRT_MAX)
GRADER_ROUNDINGS(GRADER_WHOLE, int, int, INT_MIN, INT_MAX)
GRADER_ROUNDINGS(GRADER_WHOLE, uint, unsigned, 0, UINT_MAX)
GRADER_ROUNDINGS(GRADER_WHOLE, ll, long long, LLONG_MIN, LLONG_MAX)
GRADER_ROUNDINGS(GRADER_WHOLE, ull, unsigned long long, 0, ULLONG_MAX)

inline GRADER_TWO GRADER_NAME(__floats2, 2_rn)(float x, float y) { return {x, y}; }
inline GRADER_TWO GRADER_NAME(__float2, 2_rn)(float both) { return {both, both}; }
inline GRADER_TWO GRADER_NAME(__halves2, 2)(GRADER_ONE x, GRADER_ONE y) { return {x, y}; }
inline GRADER_TWO GRADER_JOIN(GRADER_NAME(__, 2), GRADER_NAME(, 2))(GRADER_ONE both) { return {both, both}; }
inline float2 GRADER_NAME(__, 22float2)(GRADER_TWO pair) { return {pair.x, pair.y}; }
inline GRADER_TWO __lowhigh2highlow(GRADER_TWO pair) { return {pair.y, pair.x}; }
#define GRADER_PART(name, field)                                                                           \
    inline float __##name##2float(GRADER_TWO pair) { return pair.field; }                                  \
    inline GRADER_ONE GRADER_NAME(__##name##2, )(GRADER_TWO pair) { return pair.field; }                   \
    inline GRADER_TWO GRADER_NAME(__##name##2, 2)(GRADER_TWO pair) { return {pair.field, pair.field}; }    \
    inline GRADER_TWO GRADER_NAME(__##name##s2, 2)(GRADER_TWO a, GRADER_TWO b) { return {a.field, b.field}; }
GRADER_PART(low, x)
GRADER_PART(high, y)

// Arithmetic. An operator between this type and another works in floats.

#define GRADER_UNARY(one, two, result)                                                                     \
    inline GRADER_ONE one(GRADER_ONE given) { const double a = float(given); return result; }              \
    inline GRADER_TWO two(GRADER_TWO a) { return {one(a.x), one(a.y)}; }
#define GRADER_BINARY(one, two, result)                                                                    \
    inline GRADER_ONE one(GRADER_ONE left, GRADER_ONE right) { const double a = float(left), b = float(right); return result; } \
    inline GRADER_TWO two(GRADER_TWO a, GRADER_TWO b) { return {one(a.x, b.x), one(a.y, b.y)}; }
#define GRADER_FUSED(suffix, result)                                                                       \
    inline GRADER_ONE __hfma##suffix(GRADER_ONE a, GRADER_ONE b, GRADER_ONE c) { const double sum = double(a) * double(b) + double(c); return result; } \
    inline GRADER_TWO __hfma2##suffix(GRADER_TWO a, GRADER_TWO b, GRADER_TWO c) { return {__hfma##suffix(a.x, b.x, c.x), __hfma##suffix(a.y, b.y, c.y)}; }
#define GRADER_OPERATOR(sign, one, two)                                                                    \
    GRADER_BINARY(one, two, a sign b)                                                                      \
    GRADER_BINARY(one##_rn, two##_rn, a sign b)                                                            \
    GRADER_BINARY(one##_sat, two##_sat, fmin(fmax(a sign b, 0), 1))                                        \
    template <class T> std::enable_if_t<std::is_same<T, GRADER_ONE>::value, T> operator sign(T a, T b) { return one(a, b); } \
    inline GRADER_TWO operator sign(const GRADER_TWO& a, const GRADER_TWO& b) { return two(a, b); }        \
    inline GRADER_ONE& operator sign##=(GRADER_ONE& a, const GRADER_ONE& b) { return a = one(a, b); }      \
    inline GRADER_TWO& operator sign##=(GRADER_TWO& a, const GRADER_TWO& b) { return a = two(a, b); }
GRADER_OPERATOR(+, __hadd, __hadd2)
GRADER_OPERATOR(-, __hsub, __hsub2)
GRADER_OPERATOR(*, __hmul, __hmul2)
GRADER_OPERATOR(/, __hdiv, __h2div)
GRADER_FUSED(, sum)
GRADER_FUSED(_sat, fmin(fmax(sum, 0), 1))
GRADER_FUSED(_relu, sum < 0 ? 0 : sum)
GRADER_BINARY(__hmax, __hmax2, fmax(a, b))
GRADER_BINARY(__hmin, __hmin2, fmin(a, b))
GRADER_UNARY(__hneg, __hneg2, -a)
GRADER_UNARY(__habs, __habs2, fabs(a))
GRADER_UNARY(hrcp, h2rcp, 1 / a)
GRADER_UNARY(hrsqrt, h2rsqrt, 1 / sqrt(a))
#define GRADER_MATHS(name) GRADER_UNARY(h##name, h2##name, name(a))
GRADER_MATHS(sqrt) GRADER_MATHS(exp) GRADER_MATHS(exp2) GRADER_MATHS(exp10) GRADER_MATHS(log) GRADER_MATHS(log2) GRADER_MATHS(log10)
GRADER_MATHS(sin) GRADER_MATHS(cos) GRADER_MATHS(tanh) GRADER_MATHS(ceil) GRADER_MATHS(floor) GRADER_MATHS(rint) GRADER_MATHS(trunc)
inline GRADER_ONE operator-(const GRADER_ONE& a) { return __hneg(a); }
inline GRADER_TWO operator-(const GRADER_TWO& a) { return __hneg2(a); }
inline GRADER_ONE& operator++(GRADER_ONE& a) { return a += 1; }
inline GRADER_ONE& operator--(GRADER_ONE& a) { return a -= 1; }
inline GRADER_ONE operator++(GRADER_ONE& a, int) { const GRADER_ONE old = a; return ++a, old; }
inline GRADER_ONE operator--(GRADER_ONE& a, int) { const GRADER_ONE old = a; return --a, old; }

// Comparisons. Those that end in `u` also hold if a side is no number.

#define GRADER_TEST(name, holds)                                                                           \
    inline bool __h##name(GRADER_ONE left, GRADER_ONE right) { const float a = left, b = right; return holds; } \
    inline GRADER_TWO __h##name##2(GRADER_TWO a, GRADER_TWO b) { return {__h##name(a.x, b.x), __h##name(a.y, b.y)}; } \
    inline bool __hb##name##2(GRADER_TWO a, GRADER_TWO b) { return __h##name(a.x, b.x) && __h##name(a.y, b.y); }
#define GRADER_COMPARISON(name, sign, of_pairs)                                                            \
    GRADER_TEST(name, a == a && b == b && a sign b)                                                        \
    GRADER_TEST(name##u, a != a || b != b || a sign b)                                                     \
    inline bool operator sign(const GRADER_TWO& a, const GRADER_TWO& b) { return of_pairs(a, b); }
GRADER_COMPARISON(eq, ==, __hbeq2) GRADER_COMPARISON(ne, !=, __hbneu2) GRADER_COMPARISON(lt, <, __hblt2)
GRADER_COMPARISON(le, <=, __hble2) GRADER_COMPARISON(gt, >, __hbgt2) GRADER_COMPARISON(ge, >=, __hbge2)
inline bool __hisnan(GRADER_ONE a) { return !__heq(a, a); }
inline int __hisinf(GRADER_ONE a) { return __builtin_isinf_sign(float(a)); }

#ifdef GRADER_HAS_KERNELS
#define GRADER_SHUFFLE(name, Source)                                                                       \
    inline GRADER_ONE name(unsigned mask, GRADER_ONE value, Source source, int width = 32) {               \
        return GRADER_NAME(__ushort_as_, )(name(mask, unsigned(value.__x), source, width));                \
    }                                                                                                      \
    inline GRADER_TWO name(unsigned mask, GRADER_TWO pair, Source source, int width = 32) {                \
        const unsigned bits = name(mask, pair.x.__x | unsigned(pair.y.__x) << 16, source, width);          \
        return {GRADER_NAME(__ushort_as_, )(bits), GRADER_NAME(__ushort_as_, )(bits >> 16)};               \
    }
GRADER_SHUFFLE(__shfl_sync, int) GRADER_SHUFFLE(__shfl_xor_sync, int) GRADER_SHUFFLE(__shfl_up_sync, unsigned) GRADER_SHUFFLE(__shfl_down_sync, unsigned)

inline GRADER_ONE atomicAdd(GRADER_ONE* address, GRADER_ONE value) {
    for (unsigned short guess = 0;;) {
        const GRADER_ONE old = GRADER_NAME(__ushort_as_, )(guess);
        guess = atomicCAS(&address->__x, old.__x, __hadd(old, value).__x);
        if (guess == old.__x) return old;
    }
}
inline GRADER_TWO atomicAdd(GRADER_TWO* address, GRADER_TWO pair) { return {atomicAdd(&address->x, pair.x), atomicAdd(&address->y, pair.y)}; }
#endif

#undef GRADER_ONE
#undef GRADER_TWO
#undef GRADER_FRACTION
#undef GRADER_NAME
