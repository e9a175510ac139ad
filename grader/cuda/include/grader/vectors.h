// Vector types, with a GPU's alignment.
#pragma once

// A trace must see inside these functions, or each member would seem to depend on all the arguments.
#ifdef GRADER_TRACED
#define GRADER_MAKER(signature, ...) GRADER_INLINE signature __VA_ARGS__
#else
#define GRADER_MAKER GRADER_FUNCTION
#endif

#ifdef __cplusplus
#define GRADER_MAKERS(name, T)                                                    \
    GRADER_MAKER(name##1 make_##name##1(T x), { return {x}; })                    \
    GRADER_MAKER(name##2 make_##name##2(T x, T y), { return {x, y}; })            \
    GRADER_MAKER(name##3 make_##name##3(T x, T y, T z), { return {x, y, z}; })    \
    GRADER_MAKER(name##4 make_##name##4(T x, T y, T z, T w), { return {x, y, z, w}; })
#else
#define GRADER_MAKERS(name, T)
#endif

#define GRADER_VECTORS(name, T)                                                                     \
    typedef struct name##1 { T x; } name##1;                                                        \
    typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; } name##2;                            \
    typedef struct name##3 { T x, y, z; } name##3;                                                  \
    typedef struct __align__(sizeof(T) < 4 ? 4 * sizeof(T) : 16) name##4 { T x, y, z, w; } name##4; \
    GRADER_MAKERS(name, T)

GRADER_VECTORS(char, signed char)
GRADER_VECTORS(uchar, unsigned char)
GRADER_VECTORS(short, short)
GRADER_VECTORS(ushort, unsigned short)
GRADER_VECTORS(int, int)
GRADER_VECTORS(uint, unsigned)
GRADER_VECTORS(long, long)
GRADER_VECTORS(ulong, unsigned long)
GRADER_VECTORS(longlong, long long)
GRADER_VECTORS(ulonglong, unsigned long long)
GRADER_VECTORS(float, float)
GRADER_VECTORS(double, double)

// CUDA 13 has these in place of the widest ones.
#define GRADER_ALIGNED_VECTORS(name, T)                                    \
    typedef struct __align__(16) name##4_16a { T x, y, z, w; } name##4_16a; \
    typedef struct __align__(32) name##4_32a { T x, y, z, w; } name##4_32a;
GRADER_ALIGNED_VECTORS(long, long)
GRADER_ALIGNED_VECTORS(ulong, unsigned long)
GRADER_ALIGNED_VECTORS(longlong, long long)
GRADER_ALIGNED_VECTORS(ulonglong, unsigned long long)
GRADER_ALIGNED_VECTORS(double, double)

typedef struct dim3 {
    unsigned x, y, z;
#ifdef __cplusplus
    GRADER_INLINE constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
    GRADER_INLINE constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
    GRADER_INLINE constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
