// cuFFT's plans, in single and double precision. libraries/cufft.cpp defines them.
#ifndef _CUFFT_H_
#define _CUFFT_H_
#pragma GCC system_header

#include <cuComplex.h>

typedef enum cufftResult_t {
    CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE, CUFFT_INTERNAL_ERROR,
    CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA, CUFFT_INCOMPLETE_PARAMETER_LIST,
    CUFFT_INVALID_DEVICE, CUFFT_PARSE_ERROR, CUFFT_NO_WORKSPACE, CUFFT_NOT_IMPLEMENTED, CUFFT_LICENSE_ERROR, CUFFT_NOT_SUPPORTED,
    CUFFT_MISSING_DEPENDENCY, CUFFT_NVRTC_FAILURE, CUFFT_NVJITLINK_FAILURE, CUFFT_NVSHMEM_FAILURE,
} cufftResult;
typedef enum cufftType_t { CUFFT_C2C = 0x29, CUFFT_R2C = 0x2a, CUFFT_C2R = 0x2c, CUFFT_Z2Z = 0x69, CUFFT_D2Z = 0x6a, CUFFT_Z2D = 0x6c } cufftType;
#define CUFFT_FORWARD -1
#define CUFFT_INVERSE 1
typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

#ifdef __cplusplus
extern "C" {
#endif
cufftResult cufftPlan1d(cufftHandle*, int n, cufftType, int batch);
cufftResult cufftPlan2d(cufftHandle*, int slowest, int fastest, cufftType);
cufftResult cufftPlan3d(cufftHandle*, int slowest, int middle, int fastest, cufftType);
cufftResult cufftPlanMany(cufftHandle*, int rank, int* n, int* in_sizes, int in_step, int in_distance, int* out_sizes, int out_step, int out_distance, cufftType, int batch);
cufftResult cufftCreate(cufftHandle*);
cufftResult cufftMakePlan1d(cufftHandle, int n, cufftType, int batch, size_t* work);
cufftResult cufftMakePlan2d(cufftHandle, int slowest, int fastest, cufftType, size_t* work);
cufftResult cufftMakePlan3d(cufftHandle, int slowest, int middle, int fastest, cufftType, size_t* work);
cufftResult cufftMakePlanMany(cufftHandle, int rank, int* n, int* in_sizes, int in_step, int in_distance, int* out_sizes, int out_step, int out_distance, cufftType, int batch, size_t* work);
cufftResult cufftSetStream(cufftHandle, cudaStream_t);
cufftResult cufftDestroy(cufftHandle);
cufftResult cufftExecC2C(cufftHandle, cufftComplex*, cufftComplex*, int direction);
cufftResult cufftExecR2C(cufftHandle, cufftReal*, cufftComplex*);
cufftResult cufftExecC2R(cufftHandle, cufftComplex*, cufftReal*);
cufftResult cufftExecZ2Z(cufftHandle, cufftDoubleComplex*, cufftDoubleComplex*, int direction);
cufftResult cufftExecD2Z(cufftHandle, cufftDoubleReal*, cufftDoubleComplex*);
cufftResult cufftExecZ2D(cufftHandle, cufftDoubleComplex*, cufftDoubleReal*);
#ifdef __cplusplus
}
#endif
#endif
