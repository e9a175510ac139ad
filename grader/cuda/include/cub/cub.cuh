// CUB's interface, for the CPU device. NVIDIA's own code is written in PTX, which no C++ compiler can build.
// The headers of its single classes lead here too.
#pragma once
#pragma GCC system_header

#include <cuda_runtime.h>

#include "../grader/cub/blocks.h"
#include "../grader/cub/devices.h"
