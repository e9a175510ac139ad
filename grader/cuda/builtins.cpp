// The built-in variables. This file alone has debug information, so that a debugger prints all four.
#include "cuda_runtime.h"

// Initial values keep these out of .tbss, where the device takes every symbol for shared memory.
__thread uint3 threadIdx = {1, 1, 1}, blockIdx = {1, 1, 1}, blockDim = {1, 1, 1}, gridDim = {1, 1, 1};
