// The runtime API, which runtime.cpp builds on the CPU device's driver API.
#pragma once

#define __DRIVER_TYPES_H__
#define __CUDA_RUNTIME_API_H__
#define CUDART_VERSION 13000
#define CUDA_VERSION 13000
#define CUDART_CB
#define CUDARTAPI

#include "errors.h"

// Each property with its attribute and that attribute's number.
#define GRADER_PROPERTIES(X)                                                      \
    X(int, maxThreadsPerBlock, MaxThreadsPerBlock, 1)                             \
    X(size_t, sharedMemPerBlock, MaxSharedMemoryPerBlock, 8)                      \
    X(size_t, totalConstMem, TotalConstantMemory, 9)                              \
    X(int, warpSize, WarpSize, 10)                                                \
    X(size_t, memPitch, MaxPitch, 11)                                             \
    X(int, regsPerBlock, MaxRegistersPerBlock, 12)                                \
    X(int, clockRate, ClockRate, 13)                                              \
    X(size_t, textureAlignment, TextureAlignment, 14)                             \
    X(int, deviceOverlap, GpuOverlap, 15)                                         \
    X(int, multiProcessorCount, MultiProcessorCount, 16)                          \
    X(int, kernelExecTimeoutEnabled, KernelExecTimeout, 17)                       \
    X(int, integrated, Integrated, 18)                                            \
    X(int, canMapHostMemory, CanMapHostMemory, 19)                                \
    X(int, computeMode, ComputeMode, 20)                                          \
    X(int, maxTexture1D, MaxTexture1DWidth, 21)                                   \
    X(size_t, surfaceAlignment, SurfaceAlignment, 30)                             \
    X(int, concurrentKernels, ConcurrentKernels, 31)                              \
    X(int, ECCEnabled, EccEnabled, 32)                                            \
    X(int, pciBusID, PciBusId, 33)                                                \
    X(int, pciDeviceID, PciDeviceId, 34)                                          \
    X(int, tccDriver, TccDriver, 35)                                              \
    X(int, memoryClockRate, MemoryClockRate, 36)                                  \
    X(int, memoryBusWidth, GlobalMemoryBusWidth, 37)                              \
    X(int, l2CacheSize, L2CacheSize, 38)                                          \
    X(int, maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, 39)          \
    X(int, asyncEngineCount, AsyncEngineCount, 40)                                \
    X(int, unifiedAddressing, UnifiedAddressing, 41)                              \
    X(int, pciDomainID, PciDomainId, 50)                                          \
    X(size_t, texturePitchAlignment, TexturePitchAlignment, 51)                   \
    X(int, major, ComputeCapabilityMajor, 75)                                     \
    X(int, minor, ComputeCapabilityMinor, 76)                                     \
    X(int, streamPrioritiesSupported, StreamPrioritiesSupported, 78)              \
    X(int, globalL1CacheSupported, GlobalL1CacheSupported, 79)                    \
    X(int, localL1CacheSupported, LocalL1CacheSupported, 80)                      \
    X(size_t, sharedMemPerMultiprocessor, MaxSharedMemoryPerMultiprocessor, 81)   \
    X(int, regsPerMultiprocessor, MaxRegistersPerMultiprocessor, 82)              \
    X(int, managedMemory, ManagedMemory, 83)                                      \
    X(int, isMultiGpuBoard, IsMultiGpuBoard, 84)                                  \
    X(int, pageableMemoryAccess, PageableMemoryAccess, 88)                        \
    X(int, concurrentManagedAccess, ConcurrentManagedAccess, 89)                  \
    X(int, computePreemptionSupported, ComputePreemptionSupported, 90)            \
    X(int, cooperativeLaunch, CooperativeLaunch, 95)                              \
    X(int, cooperativeMultiDeviceLaunch, CooperativeMultiDeviceLaunch, 96)        \
    X(size_t, sharedMemPerBlockOptin, MaxSharedMemoryPerBlockOptin, 97)           \
    X(int, maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, 106)           \
    X(size_t, reservedSharedMemPerBlock, ReservedSharedMemoryPerBlock, 111)       \
    X(int, memoryPoolsSupported, MemoryPoolsSupported, 115)

#define GRADER_ATTRIBUTE(T, field, name, code) cudaDevAttr##name = code,
#define GRADER_FIELD(T, field, name, code) T field;

enum cudaDeviceAttr {
    GRADER_PROPERTIES(GRADER_ATTRIBUTE)
    cudaDevAttrMaxBlockDimX = 2, cudaDevAttrMaxBlockDimY, cudaDevAttrMaxBlockDimZ,
    cudaDevAttrMaxGridDimX, cudaDevAttrMaxGridDimY, cudaDevAttrMaxGridDimZ,
};
struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem;
    int maxThreadsDim[3], maxGridSize[3], maxTexture2D[2], maxTexture3D[3], maxTexture1DLayered[2], maxTexture2DLayered[3];
    GRADER_PROPERTIES(GRADER_FIELD)
};
enum cudaMemcpyKind { cudaMemcpyHostToHost, cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost, cudaMemcpyDeviceToDevice, cudaMemcpyDefault };
enum cudaComputeMode { cudaComputeModeDefault, cudaComputeModeExclusive, cudaComputeModeProhibited, cudaComputeModeExclusiveProcess };
enum cudaFuncCache { cudaFuncCachePreferNone, cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual };
enum cudaFuncAttribute { cudaFuncAttributeMaxDynamicSharedMemorySize = 8, cudaFuncAttributePreferredSharedMemoryCarveout };
enum cudaSharedMemConfig { cudaSharedMemBankSizeDefault, cudaSharedMemBankSizeFourByte, cudaSharedMemBankSizeEightByte };
enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1, cudaMemAdviseUnsetReadMostly, cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation, cudaMemAdviseSetAccessedBy, cudaMemAdviseUnsetAccessedBy,
};
enum cudaLimit { cudaLimitStackSize, cudaLimitPrintfFifoSize, cudaLimitMallocHeapSize, cudaLimitDevRuntimeSyncDepth, cudaLimitDevRuntimePendingLaunchCount };
enum cudaMemoryType { cudaMemoryTypeUnregistered, cudaMemoryTypeHost, cudaMemoryTypeDevice, cudaMemoryTypeManaged };
struct cudaPointerAttributes { enum cudaMemoryType type; int device; void *devicePointer, *hostPointer; };
typedef struct CUmemPoolHandle_st* cudaMemPool_t;
enum cudaMemPoolAttr {
    cudaMemPoolReuseFollowEventDependencies = 1, cudaMemPoolReuseAllowOpportunistic, cudaMemPoolReuseAllowInternalDependencies,
    cudaMemPoolAttrReleaseThreshold,
};
enum cudaMemLocationType { cudaMemLocationTypeInvalid, cudaMemLocationTypeDevice, cudaMemLocationTypeHost };
struct cudaMemLocation { enum cudaMemLocationType type; int id; };
struct cudaFuncAttributes {
    int maxThreadsPerBlock, maxDynamicSharedSizeBytes, numRegs, ptxVersion, binaryVersion;
    size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
};
typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef void (*cudaHostFn_t)(void*);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void*);
enum {
    cudaStreamDefault = 0, cudaStreamNonBlocking = 1,
    cudaEventDefault = 0, cudaEventBlockingSync = 1, cudaEventDisableTiming = 2,
    cudaHostAllocDefault = 0, cudaHostAllocPortable = 1, cudaHostAllocMapped = 2, cudaHostAllocWriteCombined = 4,
    cudaHostRegisterDefault = 0, cudaHostRegisterPortable = 1, cudaHostRegisterMapped = 2,
    cudaMemAttachGlobal = 1, cudaMemAttachHost = 2, cudaMemAttachSingle = 4,
    cudaDeviceScheduleAuto = 0, cudaDeviceScheduleSpin = 1, cudaDeviceScheduleYield = 2,
    cudaDeviceScheduleBlockingSync = 4, cudaDeviceBlockingSync = 4, cudaDeviceMapHost = 8,
};
#define cudaCpuDeviceId (-1)
#define cudaStreamLegacy ((cudaStream_t)1)
#define cudaStreamPerThread ((cudaStream_t)2)
#define cudaStreamTailLaunch ((cudaStream_t)3)
#define cudaStreamFireAndForget ((cudaStream_t)4)

#ifdef __cplusplus
extern "C" {
#endif
cudaError_t cudaGetLastError();
cudaError_t cudaPeekAtLastError();
const char* cudaGetErrorName(cudaError_t);
const char* cudaGetErrorString(cudaError_t);

cudaError_t cudaGetDeviceCount(int*);
cudaError_t cudaGetDevice(int*);
cudaError_t cudaSetDevice(int);
cudaError_t cudaChooseDevice(int*, const struct cudaDeviceProp*);
cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp*, int);
cudaError_t cudaDeviceGetAttribute(int*, enum cudaDeviceAttr, int);
cudaError_t cudaDriverGetVersion(int*);
cudaError_t cudaRuntimeGetVersion(int*);
cudaError_t cudaDeviceSynchronize();
cudaError_t cudaThreadSynchronize();
cudaError_t cudaDeviceReset();
cudaError_t cudaThreadExit();
cudaError_t cudaDeviceSetLimit(enum cudaLimit, size_t);
cudaError_t cudaDeviceGetLimit(size_t*, enum cudaLimit);
cudaError_t cudaDeviceCanAccessPeer(int* can, int device, int peer);
cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags);
cudaError_t cudaDeviceDisablePeerAccess(int peer);
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t);
cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t, cudaStream_t GRADER_DEFAULT(0));
cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes*, const void*);

cudaError_t cudaMalloc(void**, size_t);
cudaError_t cudaMallocPitch(void**, size_t* pitch, size_t width, size_t height);
cudaError_t cudaMallocManaged(void**, size_t, unsigned flags GRADER_DEFAULT(cudaMemAttachGlobal));
cudaError_t cudaMallocHost(void**, size_t);
cudaError_t cudaHostAlloc(void**, size_t, unsigned flags);
cudaError_t cudaHostGetDevicePointer(void**, void*, unsigned flags);
cudaError_t cudaMallocAsync(void**, size_t, cudaStream_t);
cudaError_t cudaFreeAsync(void*, cudaStream_t);
cudaError_t cudaFree(void*);
cudaError_t cudaFreeHost(void*);
cudaError_t cudaHostRegister(void*, size_t, unsigned flags);
cudaError_t cudaHostUnregister(void*);
cudaError_t cudaMemGetInfo(size_t* free, size_t* total);
cudaError_t cudaMemcpy(void*, const void*, size_t, enum cudaMemcpyKind);
cudaError_t cudaMemcpyAsync(void*, const void*, size_t, enum cudaMemcpyKind, cudaStream_t GRADER_DEFAULT(0));
cudaError_t cudaMemcpy2D(void*, size_t, const void*, size_t, size_t width, size_t height, enum cudaMemcpyKind);
cudaError_t cudaMemcpy2DAsync(void*, size_t, const void*, size_t, size_t width, size_t height, enum cudaMemcpyKind, cudaStream_t GRADER_DEFAULT(0));
cudaError_t cudaMemset(void*, int, size_t);
cudaError_t cudaMemsetAsync(void*, int, size_t, cudaStream_t GRADER_DEFAULT(0));
cudaError_t cudaMemset2D(void*, size_t pitch, int, size_t width, size_t height);
cudaError_t cudaGetSymbolAddress(void**, const void*);
cudaError_t cudaGetSymbolSize(size_t*, const void*);
cudaError_t cudaMemcpyToSymbol(const void*, const void*, size_t, size_t offset GRADER_DEFAULT(0), enum cudaMemcpyKind GRADER_DEFAULT(cudaMemcpyHostToDevice));
cudaError_t cudaMemcpyFromSymbol(void*, const void*, size_t, size_t offset GRADER_DEFAULT(0), enum cudaMemcpyKind GRADER_DEFAULT(cudaMemcpyDeviceToHost));
cudaError_t cudaMemcpyToSymbolAsync(const void*, const void*, size_t, size_t offset, enum cudaMemcpyKind, cudaStream_t GRADER_DEFAULT(0));
cudaError_t cudaMemcpyFromSymbolAsync(void*, const void*, size_t, size_t offset, enum cudaMemcpyKind, cudaStream_t GRADER_DEFAULT(0));

cudaError_t cudaStreamCreate(cudaStream_t*);
cudaError_t cudaStreamCreateWithFlags(cudaStream_t*, unsigned);
cudaError_t cudaStreamDestroy(cudaStream_t);
cudaError_t cudaStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned flags GRADER_DEFAULT(0));
cudaError_t cudaStreamSynchronize(cudaStream_t);
cudaError_t cudaStreamQuery(cudaStream_t);
cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest);
cudaError_t cudaLaunchHostFunc(cudaStream_t, cudaHostFn_t, void*);
cudaError_t cudaEventCreateWithFlags(cudaEvent_t*, unsigned);
cudaError_t cudaEventDestroy(cudaEvent_t);
cudaError_t cudaEventRecord(cudaEvent_t, cudaStream_t GRADER_DEFAULT(0));
cudaError_t cudaEventSynchronize(cudaEvent_t);
cudaError_t cudaEventQuery(cudaEvent_t);
cudaError_t cudaEventElapsedTime(float*, cudaEvent_t, cudaEvent_t);

cudaError_t cudaLaunchKernel(const void*, dim3 grid, dim3 block, void** arguments, size_t shared GRADER_DEFAULT(0), cudaStream_t GRADER_DEFAULT(0));
cudaError_t cudaLaunchCooperativeKernel(const void*, dim3 grid, dim3 block, void** arguments, size_t shared GRADER_DEFAULT(0), cudaStream_t GRADER_DEFAULT(0));
cudaError_t cudaFuncSetAttribute(const void*, enum cudaFuncAttribute, int);
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int*, const void*, int threads, size_t shared);
cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes*, const void*);
cudaError_t __grader_best_block_size(int* grid, int* block, const void*, size_t shared, int limit);
cudaError_t __grader_memset(void*, double value, int is_suspect, size_t, const cudaStream_t*);
#ifdef __cplusplus
}

// The same calls for any pointer type, and for variables and kernels by name.
template <class T> GRADER_INLINE cudaError_t cudaMalloc(T** p, size_t n) { return cudaMalloc((void**)p, n); }
template <class T> GRADER_INLINE cudaError_t cudaMallocAsync(T** p, size_t n, cudaStream_t stream) { return cudaMallocAsync((void**)p, n, stream); }
template <class T> GRADER_INLINE cudaError_t cudaMallocPitch(T** p, size_t* pitch, size_t w, size_t h) { return cudaMallocPitch((void**)p, pitch, w, h); }
template <class T> GRADER_INLINE cudaError_t cudaMallocManaged(T** p, size_t n, unsigned flags = cudaMemAttachGlobal) { return cudaMallocManaged((void**)p, n, flags); }
template <class T> GRADER_INLINE cudaError_t cudaMallocHost(T** p, size_t n, unsigned = 0) { return cudaHostAlloc((void**)p, n, 0); }
template <class T> GRADER_INLINE cudaError_t cudaHostAlloc(T** p, size_t n, unsigned flags) { return cudaHostAlloc((void**)p, n, flags); }
template <class T> GRADER_INLINE cudaError_t cudaHostGetDevicePointer(T** p, void* host, unsigned flags) { return cudaHostGetDevicePointer((void**)p, host, flags); }
template <class T> GRADER_INLINE cudaError_t cudaGetSymbolAddress(void** p, const T& symbol) { return cudaGetSymbolAddress(p, (const void*)&symbol); }
template <class T> GRADER_INLINE cudaError_t cudaGetSymbolSize(size_t* n, const T& symbol) { return cudaGetSymbolSize(n, (const void*)&symbol); }
template <class T> GRADER_INLINE cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* from, size_t n, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    return cudaMemcpyToSymbol((const void*)&symbol, from, n, offset, kind);
}
template <class T> GRADER_INLINE cudaError_t cudaMemcpyFromSymbol(void* to, const T& symbol, size_t n, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
    return cudaMemcpyFromSymbol(to, (const void*)&symbol, n, offset, kind);
}
template <class T> GRADER_INLINE cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* from, size_t n, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0) {
    return cudaMemcpyToSymbolAsync((const void*)&symbol, from, n, offset, kind, stream);
}
template <class T> GRADER_INLINE cudaError_t cudaMemcpyFromSymbolAsync(void* to, const T& symbol, size_t n, size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0) {
    return cudaMemcpyFromSymbolAsync(to, (const void*)&symbol, n, offset, kind, stream);
}

// A float or a small number, for elements wider than a byte, shows that the caller expects elements to be set.
template <class T, class V> GRADER_INLINE bool __grader_is_meant_for_elements(T*, V value) {
    return sizeof(T) > 1 && value != 0 && (V(0.5) == 0.5 || (value > 0 && value < 16));
}
template <class T, class V, class = decltype(sizeof(T) + V(1) / V(1) * 0.5), class = decltype(cudaFree((T*)0))>
GRADER_INLINE cudaError_t cudaMemset(T* p, V value, size_t n) { return __grader_memset(p, value, __grader_is_meant_for_elements(p, value), n, 0); }

template <class F> GRADER_INLINE cudaError_t cudaFuncSetAttribute(F* kernel, cudaFuncAttribute attribute, int value) { return cudaFuncSetAttribute((const void*)kernel, attribute, value); }
template <class F> GRADER_INLINE cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, F kernel, int threads, size_t shared) {
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void*)kernel, threads, shared);
}
template <class F> GRADER_INLINE cudaError_t cudaOccupancyMaxPotentialBlockSize(int* grid, int* block, F kernel, size_t shared = 0, int limit = 0) {
    return __grader_best_block_size(grid, block, (const void*)kernel, shared, limit);
}
template <class F> GRADER_INLINE cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attributes, F* kernel) { return cudaFuncGetAttributes(attributes, (const void*)kernel); }
GRADER_INLINE cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags = 0) { return cudaEventCreateWithFlags(event, flags); }
GRADER_INLINE cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int) { return cudaStreamCreateWithFlags(stream, flags); }
inline cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data, unsigned) {
    callback(stream, cudaLaunchHostFunc(stream, [](void*) {}, 0), data);
    return cudaSuccess;
}

// Advice, which changes nothing on this device.
inline cudaError_t cudaSetDeviceFlags(unsigned) { return cudaSuccess; }
inline cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int) { return *pool = cudaMemPool_t(1), cudaSuccess; }
inline cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) { return cudaDeviceGetDefaultMemPool(pool, device); }
inline cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t, cudaMemPoolAttr, void*) { return cudaSuccess; }
inline cudaError_t cudaMemPoolTrimTo(cudaMemPool_t, size_t) { return cudaSuccess; }
inline cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache) { return cudaSuccess; }
template <class F> cudaError_t cudaFuncSetCacheConfig(F*, cudaFuncCache) { return cudaSuccess; }
inline cudaError_t cudaMemPrefetchAsync(const void*, size_t, int, cudaStream_t = 0) { return cudaSuccess; }
inline cudaError_t cudaMemPrefetchAsync(const void*, size_t, cudaMemLocation, unsigned, cudaStream_t = 0) { return cudaSuccess; }
inline cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, int) { return cudaSuccess; }
inline cudaError_t cudaMemAdvise(const void*, size_t, cudaMemoryAdvise, cudaMemLocation) { return cudaSuccess; }
inline cudaError_t cudaStreamAttachMemAsync(cudaStream_t, void*, size_t = 0, unsigned = 0) { return cudaSuccess; }
inline cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig) { return cudaSuccess; }
inline cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) { return *config = cudaSharedMemBankSizeFourByte, cudaSuccess; }
inline cudaError_t cudaProfilerStart() { return cudaSuccess; }
inline cudaError_t cudaProfilerStop() { return cudaSuccess; }
#endif
