// What CUDA adds to <math.h>: fast forms, rounding modes, conversions and reinterpretation.
#pragma once

#define GRADER_FLOAT_MIN_MAX(R, A, B)                          \
    GRADER_FUNCTION(R min(A a, B b), { return fmin(R(a), R(b)); }) \
    GRADER_FUNCTION(R max(A a, B b), { return fmax(R(a), R(b)); })
GRADER_FLOAT_MIN_MAX(float, float, float)
GRADER_FLOAT_MIN_MAX(double, double, double)
GRADER_FLOAT_MIN_MAX(double, float, double)
GRADER_FLOAT_MIN_MAX(double, double, float)

// The C library declares some of these, more with each version, so all are declared its way.
#define GRADER_C(signature, ...) extern "C" GRADER_FUNCTION(signature noexcept, __VA_ARGS__)
#define GRADER_FAST(name) GRADER_C(float __##name##f(float x), { return name##f(x); })
GRADER_FAST(exp) GRADER_FAST(exp10) GRADER_FAST(log) GRADER_FAST(log2) GRADER_FAST(log10)
GRADER_FAST(sin) GRADER_FAST(cos) GRADER_FAST(tan) GRADER_FAST(tanh)
GRADER_C(float __powf(float x, float y), { return powf(x, y); })
GRADER_C(void __sincosf(float x, float* sine, float* cosine), { store(sine, sinf(x), FRAME), store(cosine, cosf(x), FRAME); })
GRADER_C(float __fdividef(float x, float y), { return x / y; })
GRADER_C(float fdividef(float x, float y), { return x / y; })
GRADER_C(float __saturatef(float x), { return fminf(fmaxf(x, 0), 1); })
GRADER_C(float __frsqrt_rn(float x), { return 1 / sqrt(double(x)); })

#define GRADER_EXTRAS(T, f)                                                                          \
    GRADER_C(T rsqrt##f(T x), { return 1 / sqrt(double(x)); })                                       \
    GRADER_C(T rcbrt##f(T x), { return 1 / cbrt(double(x)); })                                       \
    GRADER_C(T sinpi##f(T x), { return sine_of_half_turns(x); })                                     \
    GRADER_C(T cospi##f(T x), { return sine_of_half_turns(0.5L - fmodl(fabsl(x), 2)); })             \
    GRADER_C(T rhypot##f(T x, T y), { return 1 / hypot(double(x), double(y)); })                     \
    GRADER_C(T norm3d##f(T x, T y, T z), { return hypot(hypot(double(x), double(y)), double(z)); })  \
    GRADER_C(T rnorm3d##f(T x, T y, T z), { return 1 / norm3d##f(x, y, z); })                        \
    GRADER_C(T norm4d##f(T x, T y, T z, T w), { return hypot(norm3d##f(x, y, z), w); })              \
    GRADER_C(T normcdf##f(T x), { return erfc(-x / sqrt(2.0)) / 2; })                                \
    GRADER_C(void sincospi##f(T x, T* sine, T* cosine), {                                            \
        store(sine, sinpi##f(x), FRAME), store(cosine, cospi##f(x), FRAME);                          \
    })
GRADER_EXTRAS(double, )
GRADER_EXTRAS(float, f)
GRADER_FUNCTION(float rsqrt(float x), { return rsqrtf(x); })
GRADER_FUNCTION(float sinpi(float x), { return sinpif(x); })
GRADER_FUNCTION(float cospi(float x), { return cospif(x); })
GRADER_FUNCTION(void sincos(float x, float* sine, float* cosine), { store(sine, sinf(x), FRAME), store(cosine, cosf(x), FRAME); })
template <class T> GRADER_INLINE double rsqrt(T x) { return rsqrt(double(x)); }

#define GRADER_ROUNDED(R, name, parameters, mode, value) \
    GRADER_FUNCTION(R name parameters, { Rounding rounding(mode); volatile R result = value; return result; })
#define GRADER_ARITHMETIC(T, prefix, suffix, mode)                              \
    GRADER_ROUNDED(T, prefix##add##suffix, (volatile_##T a, T b), mode, a + b)  \
    GRADER_ROUNDED(T, prefix##sub##suffix, (volatile_##T a, T b), mode, a - b)  \
    GRADER_ROUNDED(T, prefix##mul##suffix, (volatile_##T a, T b), mode, a * b)  \
    GRADER_ROUNDED(T, prefix##div##suffix, (volatile_##T a, T b), mode, a / b)  \
    GRADER_ROUNDED(T, prefix##rcp##suffix, (volatile_##T a), mode, 1 / a)       \
    GRADER_ROUNDED(T, prefix##sqrt##suffix, (volatile_##T a), mode, sqrt(a))
// To a float in the given rounding mode, and back to an integer, saturating as a GPU does.
#define GRADER_CONVERSIONS(I, name, suffix, mode, whole)                                                \
    GRADER_ROUNDED(float, __##name##2float##suffix, (I x), mode, float(*(volatile I*)&x))               \
    GRADER_ROUNDED(double, __##name##2double##suffix, (I x), mode, double(*(volatile I*)&x))            \
    GRADER_FUNCTION(I __float2##name##suffix(float x), { return saturate<I>(whole(x), true); })         \
    GRADER_FUNCTION(I __double2##name##suffix(double x), { return saturate<I>(whole(x), false); })
#define GRADER_ROUNDING_MODE(suffix, mode, whole)                                                       \
    GRADER_ARITHMETIC(float, __f, suffix, mode)                                                         \
    GRADER_ARITHMETIC(double, __d, suffix, mode)                                                        \
    GRADER_ROUNDED(float, __fmaf##suffix, (volatile_float a, float b, float c), mode, fmaf(a, b, c))    \
    GRADER_ROUNDED(double, __fma##suffix, (volatile_double a, double b, double c), mode, fma(a, b, c))  \
    GRADER_ROUNDED(float, __double2float##suffix, (volatile_double x), mode, float(x))                  \
    GRADER_CONVERSIONS(int, int, suffix, mode, whole)                                                   \
    GRADER_CONVERSIONS(unsigned, uint, suffix, mode, whole)                                             \
    GRADER_CONVERSIONS(long long, ll, suffix, mode, whole)                                              \
    GRADER_CONVERSIONS(unsigned long long, ull, suffix, mode, whole)
// A volatile operand keeps the compiler from computing before the rounding mode is set.
#define volatile_float volatile float
#define volatile_double volatile double
GRADER_ROUNDING_MODE(_rn, FE_TONEAREST, rint)
GRADER_ROUNDING_MODE(_rz, FE_TOWARDZERO, trunc)
GRADER_ROUNDING_MODE(_ru, FE_UPWARD, ceil)
GRADER_ROUNDING_MODE(_rd, FE_DOWNWARD, floor)
#undef volatile_float
#undef volatile_double

GRADER_FUNCTION(int __float_as_int(float x), { return from_bits<int>(bits(x)); })
GRADER_FUNCTION(unsigned __float_as_uint(float x), { return bits(x); })
GRADER_FUNCTION(float __int_as_float(int x), { return from_bits<float>(bits(x)); })
GRADER_FUNCTION(float __uint_as_float(unsigned x), { return from_bits<float>(x); })
GRADER_FUNCTION(long long __double_as_longlong(double x), { return bits(x); })
GRADER_FUNCTION(double __longlong_as_double(long long x), { return from_bits<double>(x); })
GRADER_FUNCTION(int __double2hiint(double x), { return bits(x) >> 32; })
GRADER_FUNCTION(int __double2loint(double x), { return bits(x); })
GRADER_FUNCTION(double __hiloint2double(int hi, int lo), { return from_bits<double>(join(hi, lo)); })
