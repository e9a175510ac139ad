// This stands before each header of CCCL, which is read as a host compiler would read it.
#pragma push_macro("__CUDACC__")
#pragma push_macro("__NVCC__")
#pragma push_macro("__CUDA_ARCH__")
#pragma push_macro("GRADER_IS_OUTERMOST")
// Thrust includes a few of NVIDIA's helpers of CUB, which must not meet the CPU device's.
#pragma push_macro("cub")
#define cub grader_nvidias_cub
#undef __CUDACC__
#undef __NVCC__
#undef __CUDA_ARCH__
#ifdef GRADER_IS_OUTERMOST
#undef GRADER_IS_OUTERMOST
#define GRADER_IS_OUTERMOST 0
#else
#define GRADER_IS_OUTERMOST 1
#endif
