// The built-in variables. This file alone has debug information, so that a debugger prints all four.
#include "cuda_runtime.h"

// The device knows shared memory in .tbss by its alignment. This file is linked first, so that no `thread_local` of the
// host's is aligned by standing at the start.
__thread char __grader_first_in_tbss;

// Initial values keep these out of .tbss.
__thread uint3 threadIdx = {1, 1, 1}, blockIdx = {1, 1, 1}, blockDim = {1, 1, 1}, gridDim = {1, 1, 1};
