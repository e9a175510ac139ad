// CUDA C++ for the CPU device. Like nvcc, the grader includes this in every .cu file unasked.
#ifndef __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_H__
#pragma GCC system_header

#include <assert.h>
#include <limits.h>
#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "grader/qualifiers.h"
#include "grader/vectors.h"
#include "grader/runtime.h"

#ifdef __CUDACC__
#include "grader/threads.h"
#include "grader/atomics.h"
#include "grader/integers.h"
#include "grader/floats.h"
#include "grader/launch.h"
#include "grader/translated.h"

// The compiler checks the formats of a built-in function only, and the checked build has none.
extern "C" int printf(const char* __restrict, ...) __attribute__((format(printf, 1, 2)));
#endif

#endif
