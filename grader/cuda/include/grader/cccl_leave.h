// This stands after each header of CCCL.
#pragma pop_macro("__CUDACC__")
#pragma pop_macro("__NVCC__")
#pragma pop_macro("__CUDA_ARCH__")
#pragma pop_macro("GRADER_IS_OUTERMOST")
#pragma pop_macro("cub")
