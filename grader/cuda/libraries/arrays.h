// A CUDA array is an allocation with its rows packed tightly, so the checkers know it like any other.
#pragma once

#include "library.h"

// One that has been freed keeps its address, so that a later use is one of freed memory.
struct cudaArray {
    char* data;
    cudaChannelFormatDesc format;
    // None of the three is 0.
    cudaExtent extent;
    unsigned flags;
};

namespace __grader {

inline size_t texel_size(const cudaChannelFormatDesc& format) { return (format.x + format.y + format.z + format.w) / 8; }
bool is_format(const cudaChannelFormatDesc&);
bool is_array(cudaArray_const_t);

}  // namespace __grader
