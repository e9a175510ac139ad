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
#include "grader/arrays.h"
#include "grader/graphs.h"

#ifdef __CUDACC__
// CCCL is read without `__CUDACC__`, and the code under it must still know whether there are kernels.
#define GRADER_HAS_KERNELS
#include "grader/threads.h"
#include "grader/atomics.h"
#include "grader/integers.h"
#include "grader/floats.h"
#include "grader/textures.h"
#include "grader/launch.h"
#include "grader/translated.h"

// The compiler checks the formats of a built-in function only, and the checked build has none.
extern "C" int printf(const char* __restrict, ...) __attribute__((format(printf, 1, 2)));
#endif

#endif
