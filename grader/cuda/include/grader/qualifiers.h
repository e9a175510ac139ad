// The qualifiers. Those that stand for themselves survive preprocessing, for the grader to translate.
#pragma once

#ifdef __CUDACC__
#define __host__ __host__
#define __global__ __global__
#define __device__ __device__
#define __shared__ __shared__
#define __constant__ __constant__
#define __managed__ __managed__
#else
#define __host__
#define __global__
#define __device__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif
#define __grid_constant__
#define __forceinline__ inline
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

// Built-in functions are compiled once, optimised and unchecked: intrinsics.cpp defines them from
// these same headers, and everything else sees only declarations. A debugger steps over them.
#ifdef GRADER_DEFINE
#define GRADER_FUNCTION(signature, ...) signature __VA_ARGS__
#else
#define GRADER_FUNCTION(signature, ...) signature;
#endif

// Inlined even at -O0, so that what it does is placed on its caller's line.
#define GRADER_INLINE inline __attribute__((always_inline, artificial))

// A C file may call the runtime API, and has no default arguments.
#ifdef __cplusplus
#define GRADER_DEFAULT(value) = value
#else
#define GRADER_DEFAULT(value)
#endif
