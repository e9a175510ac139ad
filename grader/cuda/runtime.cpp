// The runtime API over the CPU device's driver API. The two number their errors alike.
#include "cuda_runtime.h"
#include "grader/launch.h"
#include "hooks.h"

#pragma GCC visibility push(default)
extern "C" {
int graderCalledFrom(void* frame);
int graderResetDevice();
int graderIsHostVisible(const void*);
int graderLaunch(const __grader::Call*, size_t opted_in);
int graderSymbolSize(size_t*, const void*);
int graderCopy(void*, const void*, size_t, bool to_device, bool from_device, bool waits);
int cuCtxSynchronize();
int cuCtxGetStreamPriorityRange(int*, int*);
int cuDeviceGet(int*, int);
int cuDeviceGetAttribute(int*, int, int);
int cuDeviceGetName(char*, int, int);
int cuDeviceTotalMem_v2(size_t*, int);
int cuDriverGetVersion(int*);
int cuEventCreate(cudaEvent_t*, unsigned);
int cuEventDestroy_v2(cudaEvent_t);
int cuEventElapsedTime(float*, cudaEvent_t, cudaEvent_t);
int cuEventRecord(cudaEvent_t, cudaStream_t);
int cuLaunchHostFunc(cudaStream_t, cudaHostFn_t, void*);
int cuMemAlloc_v2(void**, size_t);
int cuMemFree_v2(void*);
int cuMemGetInfo_v2(size_t*, size_t*);
int cuMemHostAlloc(void**, size_t, unsigned);
int cuMemHostRegister_v2(void*, size_t, unsigned);
int cuMemsetD8_v2(void*, unsigned char, size_t);
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int*, void*, int, size_t);
int cuOccupancyMaxPotentialBlockSize(int*, int*, void*, void*, size_t, int);
int cuStreamCreate(cudaStream_t*, unsigned);
}
#pragma GCC visibility pop

namespace {

__attribute__((section(".tdata"))) __thread cudaError_t last_error = cudaSuccess;
__attribute__((section(".tdata"))) __thread void* caller = nullptr;
size_t opted_in;

bool is_sticky(int status) { return status >= cudaErrorIllegalAddress && status <= cudaErrorLaunchFailure; }

void enter(void* frame) {
    // The device is locked while a kernel runs, so this must not get as far as calling it.
    forbid_in_kernel(__grader::Feature::DynamicParallelism, frame);
    graderCalledFrom(caller = frame);
}

cudaError_t leave(int status) {
    graderCalledFrom(nullptr);
    if (status) last_error = cudaError_t(status);
    return cudaError_t(status);
}

int copy(void* to, const void* from, size_t size, cudaMemcpyKind kind, bool waits) {
    if (unsigned(kind) > cudaMemcpyDefault) return cudaErrorInvalidMemcpyDirection;
    if (overruns_host_memory(to, size, Mode::Write, caller) || overruns_host_memory(from, size, Mode::Read, caller)) return cudaErrorInvalidValue;
    bool both = kind == cudaMemcpyDeviceToDevice;
    return graderCopy(to, from, size, both || kind == cudaMemcpyHostToDevice, both || kind == cudaMemcpyDeviceToHost, waits);
}

template <class F> int by_rows(size_t width, size_t pitch, size_t height, F row) {
    int status = width > pitch ? cudaErrorInvalidPitchValue : cudaSuccess;
    for (size_t y = 0; y < height && !status; y++) status = row(y);
    return status;
}

int copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind) {
    return by_rows(width, to_pitch < from_pitch ? to_pitch : from_pitch, height, [=](size_t y) {
        return copy((char*)to + y * to_pitch, (const char*)from + y * from_pitch, width, kind, true);
    });
}

int symbol_size(size_t* size, const void* symbol) {
    int status = graderSymbolSize(size, symbol);
    return status == 500 ? cudaErrorInvalidSymbol : status;
}

int copy_symbol(const void* symbol, void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaMemcpyKind wrong) {
    size_t unused;
    int status = kind == wrong || kind == cudaMemcpyHostToHost ? cudaErrorInvalidMemcpyDirection : symbol_size(&unused, symbol);
    return status ? status : copy(to, from, size, kind, true);
}

int valid(int device) { return cuDeviceGet(&device, device); }

int attribute(int code) {
    int value = 0;
    cuDeviceGetAttribute(&value, code, 0);
    return value;
}

int describe(cudaDeviceProp* properties) {
    *properties = {};
#define READ(T, field, name, code) properties->field = attribute(code);
    GRADER_PROPERTIES(READ)
    for (int axis = 0; axis < 3; axis++) {
        properties->maxThreadsDim[axis] = attribute(cudaDevAttrMaxBlockDimX + axis);
        properties->maxGridSize[axis] = attribute(cudaDevAttrMaxGridDimX + axis);
    }
    return cuDeviceGetName(properties->name, sizeof properties->name, 0) | cuDeviceTotalMem_v2(&properties->totalGlobalMem, 0);
}

}  // namespace

void __grader::launch(const Call& call) {
    enter(FRAME);
    leave(graderLaunch(&call, opted_in));
}

#define CALL(signature, ...) \
    cudaError_t signature { return enter(FRAME), leave((__VA_ARGS__)); }

int __grader_is_host_visible(const void* address) { return !__grader_running.worker && graderIsHostVisible(address); }

cudaError_t cudaPeekAtLastError() { return last_error; }
cudaError_t cudaGetLastError() {
    cudaError_t error = last_error;
    if (!is_sticky(error)) last_error = cudaSuccess;
    return error;
}

#define NAME(name, code, text) error == name ? #name :
#define TEXT(name, code, text) error == name ? text :
const char* cudaGetErrorName(cudaError_t error) { return GRADER_ERRORS(NAME) "unrecognized error code"; }
const char* cudaGetErrorString(cudaError_t error) { return GRADER_ERRORS(TEXT) "unrecognized error code"; }

CALL(cudaGetDeviceCount(int* count), *count = 1, 0)
CALL(cudaGetDevice(int* device), *device = 0)
CALL(cudaSetDevice(int device), valid(device))
CALL(cudaChooseDevice(int* device, const cudaDeviceProp*), *device = 0)
CALL(cudaGetDeviceProperties(cudaDeviceProp* properties, int device), valid(device) ?: describe(properties))
CALL(cudaDeviceGetAttribute(int* value, cudaDeviceAttr code, int device), valid(device) ?: cuDeviceGetAttribute(value, code, 0))
CALL(cudaDriverGetVersion(int* version), cuDriverGetVersion(version))
CALL(cudaRuntimeGetVersion(int* version), *version = CUDART_VERSION, 0)
CALL(cudaDeviceSynchronize(), cuCtxSynchronize())
CALL(cudaThreadSynchronize(), cuCtxSynchronize())
CALL(cudaDeviceReset(), last_error = cudaSuccess, graderResetDevice())
CALL(cudaThreadExit(), last_error = cudaSuccess, graderResetDevice())

CALL(cudaMalloc(void** p, size_t size), size ? cuMemAlloc_v2(p, size) : (*p = nullptr, 0))
CALL(cudaMallocPitch(void** p, size_t* pitch, size_t width, size_t height),
     *pitch = (width + 511) / 512 * 512, width && height ? cuMemAlloc_v2(p, *pitch * height) : (*p = nullptr, 0))
CALL(cudaMallocManaged(void** p, size_t size, unsigned), size ? cuMemHostAlloc(p, size, 0) : (*p = nullptr, 0))
CALL(cudaMallocHost(void** p, size_t size), size ? cuMemHostAlloc(p, size, 0) : (*p = nullptr, 0))
CALL(cudaHostAlloc(void** p, size_t size, unsigned), size ? cuMemHostAlloc(p, size, 0) : (*p = nullptr, 0))
CALL(cudaHostGetDevicePointer(void** p, void* host, unsigned), *p = host, 0)
CALL(cudaFree(void* p), cuMemFree_v2(p))
CALL(cudaFreeHost(void* p), cuMemFree_v2(p))
CALL(cudaHostRegister(void* p, size_t size, unsigned flags), cuMemHostRegister_v2(p, size, flags))
CALL(cudaHostUnregister(void* p), cuMemFree_v2(p))
CALL(cudaMemGetInfo(size_t* free, size_t* total), cuMemGetInfo_v2(free, total))
CALL(cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind), copy(to, from, size, kind, true))
CALL(cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t), copy(to, from, size, kind, false))
CALL(cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind),
     copy_rows(to, to_pitch, from, from_pitch, width, height, kind))
CALL(cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t),
     copy_rows(to, to_pitch, from, from_pitch, width, height, kind))
CALL(cudaMemset(void* p, int byte, size_t size), cuMemsetD8_v2(p, byte, size))
CALL(cudaMemsetAsync(void* p, int byte, size_t size, cudaStream_t), cuMemsetD8_v2(p, byte, size))
CALL(cudaMemset2D(void* p, size_t pitch, int byte, size_t width, size_t height),
     by_rows(width, pitch, height, [=](size_t y) { return cuMemsetD8_v2((char*)p + y * pitch, byte, width); }))
CALL(cudaGetSymbolSize(size_t* size, const void* symbol), symbol_size(size, symbol))
CALL(cudaGetSymbolAddress(void** p, const void* symbol), symbol_size((size_t*)p, symbol) ?: (*p = (void*)symbol, 0))
CALL(cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind),
     copy_symbol(symbol, (char*)symbol + offset, from, size, kind, cudaMemcpyDeviceToHost))
CALL(cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind),
     copy_symbol(symbol, to, (const char*)symbol + offset, size, kind, cudaMemcpyHostToDevice))

CALL(cudaStreamCreate(cudaStream_t* stream), cuStreamCreate(stream, 0))
CALL(cudaStreamSynchronize(cudaStream_t), cuCtxSynchronize())
CALL(cudaStreamQuery(cudaStream_t), cuCtxSynchronize())
CALL(cudaDeviceGetStreamPriorityRange(int* least, int* greatest), cuCtxGetStreamPriorityRange(least, greatest))
CALL(cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data), cuLaunchHostFunc(stream, function, data))
CALL(cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags), cuEventCreate(event, flags))
CALL(cudaEventDestroy(cudaEvent_t event), cuEventDestroy_v2(event))
CALL(cudaEventRecord(cudaEvent_t event, cudaStream_t stream), cuEventRecord(event, stream))
CALL(cudaEventSynchronize(cudaEvent_t), cuCtxSynchronize())
CALL(cudaEventQuery(cudaEvent_t), cuCtxSynchronize())
CALL(cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end), cuEventElapsedTime(milliseconds, start, end))

CALL(cudaFuncSetAttribute(const void*, cudaFuncAttribute which, int value),
     which == cudaFuncAttributeMaxDynamicSharedMemorySize && size_t(value) > opted_in ? opted_in = value : 0, 0)
CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void*, int threads, size_t shared),
     cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, nullptr, threads, shared))
CALL(__grader_best_block_size(int* grid, int* block, size_t shared, int limit),
     cuOccupancyMaxPotentialBlockSize(grid, block, nullptr, nullptr, shared, limit))
