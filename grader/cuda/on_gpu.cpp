// Linked into an exercise's C++ host or program on a GPU, where the linker sends some of the runtime API's calls here.
// It does what `poison.cpp` does for a Rust host. That library cannot serve, as the runtime opens the driver itself.
#include <new>

#include "runs.h"

struct Extent {
    unsigned x, y, z;
};

// These are weak, as no one toolkit has them all.
#define REAL(name, ...) extern "C" __attribute__((weak)) int __real_##name(__VA_ARGS__)
#define WRAP(name, ...)      \
    REAL(name, __VA_ARGS__); \
    extern "C" int __wrap_##name(__VA_ARGS__)

extern "C" {
int cudaDeviceSynchronize();
int cudaEventCreate(void**);
int cudaEventDestroy(void*);
int cudaEventElapsedTime(float*, void*, void*);
int cudaEventRecord(void*, void*);
int cudaEventSynchronize(void*);
int cudaFree(void*);
const char* cudaGetErrorName(int);
int cudaGetLastError();
int cudaMemcpyFromSymbol(void*, const void*, size_t, size_t, int);
int cudaMemcpyToSymbol(const void*, const void*, size_t, size_t, int);
}
REAL(cudaMemset, void*, int, size_t);

namespace {

const int upload = 1, download = 2, invalid_value = 1, invalid_configuration = 9;
Summary summary;
unsigned char poison;

// A `__device__` or `__constant__` variable, which each run of a host finds as the first run did.
struct Variable {
    const void* symbol;
    size_t size;
    void* first_value;
    Variable* next;
};
Variable* variables;

void reset(Variable& variable) {
    if (variable.first_value) {
        cudaMemcpyToSymbol(variable.symbol, variable.first_value, variable.size, 0, upload);
    } else {
        variable.first_value = malloc(variable.size);
        cudaMemcpyFromSymbol(variable.first_value, variable.symbol, variable.size, 0, download);
    }
}

// A program need not check its calls, so its first one is made here: a GPU that does not open would pass for its mistake.
void open_device() {
    static const int status = cudaFree(nullptr);
    if (status) give_up_on_device(cudaGetErrorName(status));
}

// Makes a call, and on request adds the time that its work takes on the GPU, between two events.
template <class F> int timed(double& seconds, void* stream, F call) {
    static const bool wanted = getenv("GRADER_TIME");
    if (!wanted) return call();
    void *start, *stop;
    cudaEventCreate(&start), cudaEventCreate(&stop);
    cudaEventRecord(start, stream);
    const int status = call();
    cudaEventRecord(stop, stream);
    float milliseconds = 0;
    cudaEventSynchronize(stop), cudaEventElapsedTime(&milliseconds, start, stop);
    cudaEventDestroy(start), cudaEventDestroy(stop);
    seconds += milliseconds / 1000.0;
    return status;
}

template <class F> int launch(void* stream, F call) {
    static const bool is_idle = getenv("GRADER_IDLE");
    const int status = is_idle ? 0 : timed(summary.kernel_seconds, stream, call);
    summary.launches += !status;
    summary.launch_refused |= status == invalid_value || status == invalid_configuration;
    return status;
}

__attribute__((constructor(101))) void start() {
    if (!is_one_run()) return;
    if (const char* turn = getenv("GRADER_TURN")) poison = atoi(turn);
    emit(R"({"Began":{"device":""}})");
}

__attribute__((destructor(101))) void end() {
    if (is_one_run()) emit_end(summary);
}

}  // namespace

void graderBeginRun(unsigned char byte, bool, bool) {
    for (Variable* variable = variables; variable; variable = variable->next) reset(*variable);
    cudaGetLastError();
    poison = byte, summary = {};
}

Summary graderEndRun() { return summary; }

WRAP(__cudaRegisterVar, void** file, char* symbol, char* address, const char* name, int is_external, size_t size,
     int is_constant, int is_global) {
    variables = new (malloc(sizeof(Variable))) Variable{symbol, size, nullptr, variables};
    return __real___cudaRegisterVar(file, symbol, address, name, is_external, size, is_constant, is_global);
}

WRAP(main, int count, char** words, char** environment) {
    if (is_one_run()) open_device();
    return __real_main(count, words, environment);
}

WRAP(cudaMalloc, void** pointer, size_t size) {
    const int status = __real_cudaMalloc(pointer, size);
    if (!status && poison && size) __real_cudaMemset(*pointer, poison, size), cudaDeviceSynchronize();
    return status;
}

WRAP(cudaMallocPitch, void** pointer, size_t* pitch, size_t width, size_t height) {
    const int status = __real_cudaMallocPitch(pointer, pitch, width, height);
    if (!status && poison && *pointer) __real_cudaMemset(*pointer, poison, *pitch * height), cudaDeviceSynchronize();
    return status;
}

WRAP(cudaMemcpy2D, void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, int kind) {
    return timed(summary.copy_seconds, nullptr,
                 [&] { return __real_cudaMemcpy2D(to, to_pitch, from, from_pitch, width, height, kind); });
}

WRAP(cudaMemset, void* to, int byte, size_t size) {
    summary.zeroed |= byte == 0;
    return timed(summary.copy_seconds, nullptr, [&] { return __real_cudaMemset(to, byte, size); });
}

WRAP(cudaMemcpy, void* to, const void* from, size_t size, int kind) {
    const int status = timed(summary.copy_seconds, nullptr, [&] { return __real_cudaMemcpy(to, from, size, kind); });
    if (!status && kind == upload) summary.note_upload(from, size);
    return status;
}

WRAP(cudaMemcpyAsync, void* to, const void* from, size_t size, int kind, void* stream) {
    return timed(summary.copy_seconds, stream, [&] { return __real_cudaMemcpyAsync(to, from, size, kind, stream); });
}

#define LAUNCHER(name)                                                                                     \
    WRAP(name, const void* kernel, Extent grid, Extent block, void** arguments, size_t shared, void* stream) { \
        return launch(stream, [&] { return __real_##name(kernel, grid, block, arguments, shared, stream); });  \
    }
LAUNCHER(cudaLaunchKernel)
LAUNCHER(cudaLaunchKernel_ptsz)
LAUNCHER(__cudaLaunchKernel)
LAUNCHER(__cudaLaunchKernel_ptsz)
LAUNCHER(cudaLaunchCooperativeKernel)

WRAP(cudaLaunchKernelExC, const void* configuration, const void* kernel, void** arguments) {
    return launch(nullptr, [&] { return __real_cudaLaunchKernelExC(configuration, kernel, arguments); });
}

WRAP(cudaGraphLaunch, void* graph, void* stream) {
    return launch(stream, [&] { return __real_cudaGraphLaunch(graph, stream); });
}
