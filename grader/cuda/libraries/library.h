// What the libraries share. Each is compiled, optimised and without hooks, when a program first needs it.
#pragma once

#include <cuda_runtime.h>
#include <grader/launch.h>

#include <vector>

#include "../hooks.h"
#include "../capture.h"

extern __thread uint3 blockIdx;

#pragma GCC visibility push(default)
extern "C" int graderRefuse(void* frame, const char* error, const char* rule, const char* name, long long given, long long limit);
#pragma GCC visibility pop

namespace __grader {

// Reports a call that a GPU would refuse. `rule` chooses a sentence of `reason-library` in the catalogue.
#define REFUSE(error, ...) (::__grader::refuse(#error, __VA_ARGS__), error)
#define REFUSE_CALL(error, ...) ::__grader::fail(REFUSE(error, __VA_ARGS__))
__attribute__((noinline)) inline void refuse(const char* error, const char* rule, const char* name = "", long long given = 0, long long limit = 0) {
    graderRefuse(FRAME, error, rule, name, given, limit);
}

// An access of the caller's memory, which the checkers hear of.
HOOK_INLINE void touch(const void* address, size_t size, size_t alignment, Mode mode) {
    if (!is_known(address, size, alignment, mode)) observe(address, size, alignment, mode, FRAME);
}
template <class T> HOOK_INLINE T load(const T* address) { return touch(address, sizeof(T), alignof(T), Mode::Read), *address; }
template <class T> HOOK_INLINE void save(T* address, T value) { touch(address, sizeof(T), alignof(T), Mode::Write), *address = value; }

// A library reaches the caller's buffers in launches of its own, which call `work` with each index. It computes on the
// host, between them, which a graph could not repeat.
template <class Work> cudaError_t on_device(cudaStream_t stream, size_t count, Work work) {
    constexpr size_t SHARE = 1 << 14;
    if (is_captured(stream)) return unsupported(Feature::CapturedLibrary), cudaErrorNotSupported;
    auto block = [&] {
        for (size_t index = blockIdx.x * SHARE; index < count && index < (blockIdx.x + 1) * SHARE; index++) work(index);
    };
    auto invoke = [](const void* closure) {
        if (__grader_running.worker) (*static_cast<const decltype(block)*>(closure))();
    };
    const Value none = {};
    return count ? launch({unsigned((count + SHARE - 1) / SHARE), 1, 0, stream, invoke, &block, sizeof block, &none, 0}) : cudaSuccess;
}

}  // namespace __grader
