// The runtime API over the CPU device's driver API. The two number their errors alike.
#include "cuda_runtime.h"
#include "grader/launch.h"
#include "hooks.h"
#include "capture.h"

// One side of a copy or of a fill. `Rows` in the device's copies.rs.
struct Rows {
    const void* start;
    size_t pitch, offset;
    bool is_symbol;
};

#pragma GCC visibility push(default)
extern "C" {
int graderCalledFrom(void* frame);
int graderResetDevice();
int graderIsDebugged();
int graderCurrentDevice();
int graderSetDevice(int);
int graderSetPeerAccess(int peer, bool is_enabled);
int graderLocate(cudaMemoryType*, int* device, const void*);
int graderNextChild(const __grader::Call**);
void graderKernelLaunches(void* worker, const __grader::Call*, void* frame);
int graderAllocatedInOrder(void*, cudaStream_t);
int graderFreeInOrder(void*, cudaStream_t);
int graderFindKernel(void** handle, const void* code, size_t max_threads);
int graderLaunch(const __grader::Call*, void* kernel);
int graderSymbol(void** address, size_t* size, const void*);
// Work without a stream is that of a synchronous call.
int graderCopy(const Rows& to, const Rows& from, size_t width, size_t height, cudaMemcpyKind, const cudaStream_t*);
int graderFill(const Rows& to, size_t width, size_t height, double value, bool is_suspect, const cudaStream_t*);
int cuCtxSynchronize();
int cuCtxGetStreamPriorityRange(int*, int*);
int cuCtxGetLimit(size_t*, int);
int cuCtxSetLimit(int, size_t);
int cuDeviceGet(int*, int);
int cuDeviceGetCount(int*);
int cuDeviceGetAttribute(int*, int, int);
int cuDeviceGetName(char*, int, int);
int cuDeviceTotalMem_v2(size_t*, int);
int cuDriverGetVersion(int*);
int cuEventCreate(cudaEvent_t*, unsigned);
int cuEventDestroy_v2(cudaEvent_t);
int cuEventElapsedTime(float*, cudaEvent_t, cudaEvent_t);
int cuEventQuery(cudaEvent_t);
int cuEventRecord(cudaEvent_t, cudaStream_t);
int cuEventSynchronize(cudaEvent_t);
int cuFuncGetAttribute(int*, int, void*);
int cuFuncSetAttribute(void*, int, int);
int cuLaunchHostFunc(cudaStream_t, cudaHostFn_t, void*);
int cuMemAlloc_v2(void**, size_t);
int cuMemAllocManaged(void**, size_t, unsigned);
int cuMemAllocPitch_v2(void**, size_t*, size_t, size_t, unsigned);
int cuMemFree_v2(void*);
int cuMemFreeHost(void*);
int cuMemGetInfo_v2(size_t*, size_t*);
int cuMemHostAlloc(void**, size_t, unsigned);
int cuMemHostRegister_v2(void*, size_t, unsigned);
int cuMemHostUnregister(void*);
int cuOccupancyMaxActiveBlocksPerMultiprocessor(int*, void*, int, size_t);
int cuOccupancyMaxPotentialBlockSize(int*, int*, void*, void*, size_t, int);
int cuStreamCreate(cudaStream_t*, unsigned);
int cuStreamDestroy_v2(cudaStream_t);
int cuStreamQuery(cudaStream_t);
int cuStreamSynchronize(cudaStream_t);
int cuStreamWaitEvent(cudaStream_t, cudaEvent_t, unsigned);
}
#pragma GCC visibility pop

namespace {

__attribute__((section(".tdata"))) __thread cudaError_t last_error = cudaSuccess;
// The device's handle of the kernel that was last called on the host.
__attribute__((section(".tdata"))) __thread void* asked_kernel = nullptr;
__attribute__((section(".tdata"))) __thread __grader::Unpacker asked_unpacker = nullptr;

bool is_sticky(int status) { return status >= cudaErrorIllegalAddress && status <= cudaErrorLaunchFailure; }

void enter(void* frame) {
    // The device is locked while a kernel runs, so this must not get as far as calling it.
    forbid_in_kernel(__grader::Feature::DynamicParallelism, frame);
    graderCalledFrom(frame);
}

cudaError_t leave(int status) {
    graderCalledFrom(nullptr);
    if (status && status != cudaErrorNotReady) last_error = cudaError_t(status);
    return cudaError_t(status);
}

// The place for a new pointer is written by the host, and so must be the host's to write.
template <class F> int allocate(void** p, bool is_empty, void* frame, F call) {
    if (p) observe(p, sizeof *p, 1, Mode::Write, frame);
    return is_empty && p ? (*p = nullptr, 0) : call();
}

Rows rows(const void* start, size_t pitch) { return {start, pitch, 0, false}; }
Rows in_symbol(const void* symbol, size_t offset, size_t size) { return {symbol, size, offset, true}; }

// A kernel that is called on the host returns before it looks at any argument.
void* kernel_at(const void* function) {
    asked_kernel = nullptr, asked_unpacker = nullptr;
    if (function) reinterpret_cast<void (*)()>(const_cast<void*>(function))();
    return asked_kernel;
}

int describe(cudaFuncAttributes* attributes, void* kernel) {
    auto attribute = [=](int code, int value = 0) { return cuFuncGetAttribute(&value, code, kernel), value; };
    *attributes = {attribute(0), attribute(8), attribute(4), attribute(5), attribute(6), size_t(attribute(1))};
    return kernel ? cudaSuccess : cudaErrorInvalidDeviceFunction;
}

int valid(int device) { return cuDeviceGet(&device, device); }

// Only this API has stream-ordered allocation, so the driver does not claim it.
int read_attribute(int* value, int code) { return code == cudaDevAttrMemoryPoolsSupported ? (*value = 1, 0) : cuDeviceGetAttribute(value, code, 0); }

int attribute(int code) {
    int value = 0;
    read_attribute(&value, code);
    return value;
}

int start(const __grader::Call& call) {
    asked_kernel = nullptr;
    // A breakpoint in the kernel must not be hit by the host.
    if (!graderIsDebugged()) call.invoke(call.closure);
    return graderLaunch(&call, asked_kernel);
}

cudaError_t launch_by_address(const __grader::Launch& launch, const void* kernel, void** arguments) {
    forbid_in_kernel(__grader::Feature::DynamicParallelism, FRAME);
    if (!kernel_at(kernel)) return __grader::fail(cudaErrorInvalidDeviceFunction);
    return asked_unpacker ? asked_unpacker(launch, kernel, arguments) : (__grader::unsupported(__grader::Feature::UntypedLaunch), cudaErrorNotSupported);
}

// A kernel's streams are only names, which say what runs in order.
cudaStream_t stream_for_kernel() {
    static uintptr_t last = 16;
    return cudaStream_t(__atomic_add_fetch(&last, 1, __ATOMIC_RELAXED));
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

const __grader::Capturing* __grader::capturing;

cudaError_t __grader::fail(cudaError_t error) { return last_error = error; }

// Leaves the call to a capture, if one is concerned.
#define OFFER(function, ...) \
    if (cudaError_t taken = __grader::capturing ? __grader::capturing->function(__VA_ARGS__) : cudaErrorNotReady; taken != cudaErrorNotReady) return taken;

bool __grader::is_only_asked(size_t max_threads, size_t, size_t) {
    if (__grader_running.worker) return false;
    graderFindKernel(&asked_kernel, __builtin_return_address(0), max_threads);
    return true;
}

void __grader::tell_unpacker(Unpacker unpacker) { asked_unpacker = unpacker; }

// What a call does in place of the rest if a kernel makes it. A mistake there is a finding at once.
#define IN_KERNEL(...) \
    if (void* worker = __grader_running.worker) return __VA_ARGS__, cudaSuccess;

cudaError_t __grader::launch(const Call& call) {
    IN_KERNEL(graderKernelLaunches(worker, &call, FRAME))
    OFFER(add_launch, call)
    enter(FRAME);
    const int status = start(call);
    for (const Call* child; graderNextChild(&child), child;) start(*child);
    return leave(status);
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, cudaStream_t stream) {
    return launch_by_address({grid, block, shared, stream}, kernel, arguments);
}
cudaError_t cudaLaunchCooperativeKernel(const void* kernel, dim3 grid, dim3 block, void** arguments, size_t shared, cudaStream_t stream) {
    return launch_by_address({grid, block, shared, stream, true}, kernel, arguments);
}

#define CALL(signature, ...) \
    cudaError_t signature { return enter(FRAME), leave((__VA_ARGS__)); }
#define OFFERED(signature, offer, ...) \
    cudaError_t signature { offer return enter(FRAME), leave((__VA_ARGS__)); }
#define WAITING(signature, why, stream, ...) OFFERED(signature, OFFER(synchronize, __grader::Waiting::why, stream), __VA_ARGS__)
// Work in the parameter `stream`, which a graph may do later.
#define IN_STREAM(signature, ...)                                                       \
    cudaError_t signature {                                                             \
        auto work = [=](cudaStream_t stream) { return enter(FRAME), leave((__VA_ARGS__)); }; \
        OFFER(add, stream, __grader::deferred(work))                                    \
        return work(stream);                                                            \
    }

cudaError_t cudaPeekAtLastError() { return __grader_running.worker ? cudaSuccess : last_error; }
cudaError_t cudaGetLastError() {
    IN_KERNEL(void())
    cudaError_t error = last_error;
    if (!is_sticky(error)) last_error = cudaSuccess;
    return error;
}

#define NAME(name, code, text) error == name ? #name :
#define TEXT(name, code, text) error == name ? text :
const char* cudaGetErrorName(cudaError_t error) { return GRADER_ERRORS(NAME) "unrecognized error code"; }
const char* cudaGetErrorString(cudaError_t error) { return GRADER_ERRORS(TEXT) "unrecognized error code"; }

CALL(cudaGetDeviceCount(int* count), cuDeviceGetCount(count))
OFFERED(cudaGetDevice(int* device), IN_KERNEL(store(device, graderCurrentDevice(), FRAME)), *device = graderCurrentDevice(), 0)
CALL(cudaSetDevice(int device), graderSetDevice(device))
CALL(cudaDeviceCanAccessPeer(int* can, int device, int peer), valid(device) ?: valid(peer) ?: (*can = device != peer, 0))
CALL(cudaDeviceEnablePeerAccess(int peer, unsigned), graderSetPeerAccess(peer, true))
CALL(cudaDeviceDisablePeerAccess(int peer), graderSetPeerAccess(peer, false))
CALL(cudaDeviceSetLimit(cudaLimit limit, size_t value), cuCtxSetLimit(limit, value))
CALL(cudaDeviceGetLimit(size_t* value, cudaLimit limit), cuCtxGetLimit(value, limit))
CALL(cudaChooseDevice(int* device, const cudaDeviceProp*), *device = 0)
CALL(cudaGetDeviceProperties(cudaDeviceProp* properties, int device), valid(device) ?: describe(properties))
CALL(cudaDeviceGetAttribute(int* value, cudaDeviceAttr code, int device), valid(device) ?: read_attribute(value, code))
CALL(cudaDriverGetVersion(int* version), cuDriverGetVersion(version))
CALL(cudaRuntimeGetVersion(int* version), *version = CUDART_VERSION, 0)
WAITING(cudaDeviceSynchronize(), ForDevice, 0, cuCtxSynchronize())
CALL(cudaThreadSynchronize(), cuCtxSynchronize())
CALL(cudaDeviceReset(), last_error = cudaSuccess, graderResetDevice())
CALL(cudaThreadExit(), last_error = cudaSuccess, graderResetDevice())

#define ALLOCATOR(signature, is_empty, call) WAITING(signature, ToAllocate, 0, allocate(p, is_empty, FRAME, [=] { return call; }))
cudaError_t cudaMalloc(void** p, size_t size) {
    if (void* worker = __grader_running.worker) {
        void* start = graderKernelAllocates(worker, size, FRAME);
        return store(p, start, FRAME), start ? cudaSuccess : cudaErrorMemoryAllocation;
    }
    OFFER(synchronize, __grader::Waiting::ToAllocate, 0)
    return enter(FRAME), leave(allocate(p, !size, FRAME, [=] { return cuMemAlloc_v2(p, size); }));
}
ALLOCATOR(cudaMallocPitch(void** p, size_t* pitch, size_t width, size_t height), !width || !height, cuMemAllocPitch_v2(p, pitch, width, height, 0))
ALLOCATOR(cudaMallocManaged(void** p, size_t size, unsigned), !size, cuMemAllocManaged(p, size, 0))
ALLOCATOR(cudaMallocHost(void** p, size_t size), !size, cuMemHostAlloc(p, size, 0))
ALLOCATOR(cudaHostAlloc(void** p, size_t size, unsigned), !size, cuMemHostAlloc(p, size, 0))
CALL(cudaHostGetDevicePointer(void** p, void* host, unsigned), *p = host, 0)
// What a graph allocates is there from its capture on.
CALL(cudaMallocAsync(void** p, size_t size, cudaStream_t stream), allocate(p, !size, FRAME, [=] {
    return cuMemAlloc_v2(p, size) ?: __grader::is_captured(stream) ? 0 : graderAllocatedInOrder(*p, stream);
}))
OFFERED(cudaFreeAsync(void* p, cudaStream_t stream), OFFER(free, p, stream), graderFreeInOrder(p, stream))
OFFERED(cudaFree(void* p), IN_KERNEL(p ? graderKernelFrees(worker, p, FRAME) : void()), cuMemFree_v2(p))
CALL(cudaFreeHost(void* p), cuMemFreeHost(p))
CALL(cudaHostRegister(void* p, size_t size, unsigned flags), cuMemHostRegister_v2(p, size, flags))
CALL(cudaHostUnregister(void* p), cuMemHostUnregister(p))
CALL(cudaMemGetInfo(size_t* free, size_t* total), cuMemGetInfo_v2(free, total))
WAITING(cudaMemcpy(void* to, const void* from, size_t size, cudaMemcpyKind kind), ForStream, 0,
     graderCopy(rows(to, size), rows(from, size), size, 1, kind, nullptr))
IN_STREAM(cudaMemcpyAsync(void* to, const void* from, size_t size, cudaMemcpyKind kind, cudaStream_t stream),
     graderCopy(rows(to, size), rows(from, size), size, 1, kind, &stream))
cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device, size_t size) {
    enter(FRAME);
    return cudaError_t(leave(valid(to_device) ?: valid(from_device)) ?: cudaMemcpy(to, from, size, cudaMemcpyDeviceToDevice));
}
cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device, size_t size, cudaStream_t stream) {
    enter(FRAME);
    return cudaError_t(leave(valid(to_device) ?: valid(from_device)) ?: cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, stream));
}
cudaError_t cudaPointerGetAttributes(cudaPointerAttributes* it, const void* p) {
    enter(FRAME);
    const int status = graderLocate(&it->type, &it->device, p);
    it->devicePointer = it->type == cudaMemoryTypeUnregistered ? nullptr : const_cast<void*>(p);
    it->hostPointer = it->type == cudaMemoryTypeDevice ? nullptr : const_cast<void*>(p);
    return leave(status);
}
CALL(cudaMemcpy2D(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind),
     graderCopy(rows(to, to_pitch), rows(from, from_pitch), width, height, kind, nullptr))
IN_STREAM(cudaMemcpy2DAsync(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, cudaMemcpyKind kind, cudaStream_t stream),
     graderCopy(rows(to, to_pitch), rows(from, from_pitch), width, height, kind, &stream))
CALL(cudaMemset(void* p, int byte, size_t size), graderFill(rows(p, size), size, 1, byte, false, nullptr))
IN_STREAM(cudaMemsetAsync(void* p, int byte, size_t size, cudaStream_t stream), graderFill(rows(p, size), size, 1, byte, false, &stream))
CALL(cudaMemset2D(void* p, size_t pitch, int byte, size_t width, size_t height), graderFill(rows(p, pitch), width, height, byte, false, nullptr))
CALL(__grader_memset(void* p, double value, int is_suspect, size_t size, const cudaStream_t* stream),
     graderFill(rows(p, size), size, 1, value, is_suspect, stream))
CALL(cudaGetSymbolSize(size_t* size, const void* symbol), graderSymbol(nullptr, size, symbol))
CALL(cudaGetSymbolAddress(void** p, const void* symbol), graderSymbol(p, nullptr, symbol))
CALL(cudaMemcpyToSymbol(const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind),
     graderCopy(in_symbol(symbol, offset, size), rows(from, size), size, 1, kind, nullptr))
CALL(cudaMemcpyFromSymbol(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind),
     graderCopy(rows(to, size), in_symbol(symbol, offset, size), size, 1, kind, nullptr))
IN_STREAM(cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind, cudaStream_t stream),
     graderCopy(in_symbol(symbol, offset, size), rows(from, size), size, 1, kind, &stream))
IN_STREAM(cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind, cudaStream_t stream),
     graderCopy(rows(to, size), in_symbol(symbol, offset, size), size, 1, kind, &stream))

CALL(cudaStreamCreate(cudaStream_t* stream), cuStreamCreate(stream, 0))
OFFERED(cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags), IN_KERNEL(store(stream, stream_for_kernel(), FRAME)), cuStreamCreate(stream, flags))
OFFERED(cudaStreamDestroy(cudaStream_t stream), IN_KERNEL(void()), cuStreamDestroy_v2(stream))
WAITING(cudaStreamSynchronize(cudaStream_t stream), ForStream, stream, cuStreamSynchronize(stream))
CALL(cudaStreamQuery(cudaStream_t stream), cuStreamQuery(stream))
OFFERED(cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags), OFFER(wait, stream, event), cuStreamWaitEvent(stream, event, flags))
CALL(cudaDeviceGetStreamPriorityRange(int* least, int* greatest), cuCtxGetStreamPriorityRange(least, greatest))
IN_STREAM(cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data), cuLaunchHostFunc(stream, function, data))
CALL(cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags), cuEventCreate(event, flags))
CALL(cudaEventDestroy(cudaEvent_t event), cuEventDestroy_v2(event))
OFFERED(cudaEventRecord(cudaEvent_t event, cudaStream_t stream), OFFER(record, event, stream), cuEventRecord(event, stream))
CALL(cudaEventSynchronize(cudaEvent_t event), cuEventSynchronize(event))
CALL(cudaEventQuery(cudaEvent_t event), cuEventQuery(event))
CALL(cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end), cuEventElapsedTime(milliseconds, start, end))

CALL(cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute which, int value), cuFuncSetAttribute(kernel_at(kernel), which, value))
CALL(cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel), describe(attributes, kernel_at(kernel)))
CALL(cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel, int threads, size_t shared),
     cuOccupancyMaxActiveBlocksPerMultiprocessor(blocks, kernel_at(kernel), threads, shared))
CALL(__grader_best_block_size(int* grid, int* block, const void* kernel, size_t shared, int limit),
     cuOccupancyMaxPotentialBlockSize(grid, block, kernel_at(kernel), nullptr, shared, limit))
