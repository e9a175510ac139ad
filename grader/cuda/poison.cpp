// A libcuda.so that sits before the real driver. It fills fresh allocations with poison, as they
// would otherwise read as zero, counts launches, and times them on request. It depends on
// libcuda.so.1, so a host finds every other function there.
#include <dlfcn.h>

#include "runs.h"

namespace {

Summary summary;
unsigned char poison;

template <class... A> auto find(const char* name) {
    static void* driver = dlopen("libcuda.so.1", RTLD_NOW);
    return reinterpret_cast<int (*)(A...)>(dlsym(driver, name));
}

template <class... A> int real(const char* name, A... arguments) { return find<A...>(name)(arguments...); }

// Makes a call, and on request adds the time that its work takes on the GPU, between two events.
template <class... A> int timed(double& seconds, void* stream, const char* name, A... arguments) {
    static const bool wanted = getenv("GRADER_TIME");
    if (!wanted) return real(name, arguments...);
    static void *start, *stop;
    if (!start) real("cuEventCreate", &start, 0u), real("cuEventCreate", &stop, 0u);
    // Looked up beforehand, as the GPU would wait for that between the events.
    auto call = find<A...>(name);
    static auto record = find<void*, void*>("cuEventRecord");
    record(start, stream);
    int status = call(arguments...);
    record(stop, stream);
    float milliseconds = 0;
    real("cuEventSynchronize", stop), real("cuEventElapsedTime", &milliseconds, start, stop);
    seconds += milliseconds / 1000.0;
    return status;
}

template <class... A> int copy(void* stream, const char* name, A... arguments) {
    return timed(summary.copy_seconds, stream, name, arguments...);
}

int poisoned(void* start, size_t size) {
    return poison ? real("cuMemsetD8_v2", start, poison, size) ?: real("cuCtxSynchronize") : 0;
}

template <class... A> int launch(void* stream, const char* name, A... arguments) {
    if (getenv("GRADER_IDLE")) return 0;
    const int invalid_value = 1;
    int status = timed(summary.kernel_seconds, stream, name, arguments...);
    summary.launches += !status;
    summary.launch_refused |= status == invalid_value;
    return status;
}

}  // namespace

extern "C" {

void graderBeginRun(unsigned char byte, bool, bool) { poison = byte, summary = {}; }
Summary graderEndRun() { return summary; }

int cuMemAlloc_v2(void** pointer, size_t size) { return real(__func__, pointer, size) ?: poisoned(*pointer, size); }

int cuMemAllocPitch_v2(void** pointer, size_t* pitch, size_t width, size_t height, unsigned element) {
    return real(__func__, pointer, pitch, width, height, element) ?: poisoned(*pointer, *pitch * height);
}

// Without memory pools cudarc allocates plainly, as on the CPU device, so both refuse the same calls.
int cuDeviceGetAttribute(int* value, int attribute, int device) {
    const int memory_pools_supported = 115;
    return attribute == memory_pools_supported ? *value = 0 : real(__func__, value, attribute, device);
}

int cuMemsetD8_v2(void* to, unsigned char byte, size_t size) {
    return summary.zeroed |= byte == 0, copy(nullptr, __func__, to, byte, size);
}

int cuMemsetD8Async(void* to, unsigned char byte, size_t size, void* stream) {
    return summary.zeroed |= byte == 0, copy(stream, __func__, to, byte, size, stream);
}

int cuMemcpyHtoD_v2(void* to, const void* from, size_t size) {
    return summary.note_upload(from, size), copy(nullptr, __func__, to, from, size);
}

int cuMemcpyHtoDAsync_v2(void* to, const void* from, size_t size, void* stream) {
    return summary.note_upload(from, size), copy(stream, __func__, to, from, size, stream);
}

#define TIMED_COPIES(way)                                                                                           \
    int cuMemcpy##way##_v2(void* to, const void* from, size_t size) { return copy(nullptr, __func__, to, from, size); } \
    int cuMemcpy##way##Async_v2(void* to, const void* from, size_t size, void* stream) {                            \
        return copy(stream, __func__, to, from, size, stream);                                                      \
    }
TIMED_COPIES(DtoH)
TIMED_COPIES(DtoD)

int cuMemcpy2D_v2(const void* request) { return copy(nullptr, __func__, request); }
int cuMemcpy2DAsync_v2(const void* request, void* stream) { return copy(stream, __func__, request, stream); }

int cuLaunchKernel(void* function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
                   unsigned shared, void* stream, void** arguments, void** extra) {
    return launch(stream, __func__, function, gx, gy, gz, bx, by, bz, shared, stream, arguments, extra);
}

int cuLaunchCooperativeKernel(void* function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by,
                              unsigned bz, unsigned shared, void* stream, void** arguments) {
    return launch(stream, __func__, function, gx, gy, gz, bx, by, bz, shared, stream, arguments);
}

}  // extern "C"
