// Complex numbers, as pairs of floats or of doubles.
#pragma once
#pragma GCC system_header

#include <cuda_runtime.h>

#define GRADER_COMPLEX(Name, T, f)                                                                                      \
    typedef T##2 Name;                                                                                                  \
    static inline Name make_##Name(T real, T imaginary) { Name z = {real, imaginary}; return z; }                       \
    static inline T cuCreal##f(Name z) { return z.x; }                                                                  \
    static inline T cuCimag##f(Name z) { return z.y; }                                                                  \
    static inline T cuCabs##f(Name z) { return hypot##f(z.x, z.y); }                                                    \
    static inline Name cuConj##f(Name z) { return make_##Name(z.x, -z.y); }                                             \
    static inline Name cuCadd##f(Name a, Name b) { return make_##Name(a.x + b.x, a.y + b.y); }                          \
    static inline Name cuCsub##f(Name a, Name b) { return make_##Name(a.x - b.x, a.y - b.y); }                          \
    static inline Name cuCmul##f(Name a, Name b) { return make_##Name(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }  \
    static inline Name cuCfma##f(Name a, Name b, Name c) { return cuCadd##f(cuCmul##f(a, b), c); }                      \
    static inline Name cuCdiv##f(Name a, Name b) {                                                                      \
        const T size = cuCabs##f(b);                                                                                    \
        const Name turned = cuCmul##f(a, make_##Name(b.x / size, -b.y / size));                                         \
        return make_##Name(turned.x / size, turned.y / size);                                                           \
    }
GRADER_COMPLEX(cuFloatComplex, float, f)
GRADER_COMPLEX(cuDoubleComplex, double, )

typedef cuFloatComplex cuComplex;
static inline cuComplex make_cuComplex(float real, float imaginary) { return make_cuFloatComplex(real, imaginary); }
static inline cuDoubleComplex cuComplexFloatToDouble(cuFloatComplex z) { return make_cuDoubleComplex(z.x, z.y); }
static inline cuFloatComplex cuComplexDoubleToFloat(cuDoubleComplex z) { return make_cuFloatComplex(z.x, z.y); }
