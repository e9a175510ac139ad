// The CPU device's entry points, and what the support library's files share.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "include/grader/unsupported.h"

// The frame of the function that the student's code called, from which its line follows.
#define FRAME __builtin_frame_address(0)

// `Mode` in the checkers' execution.rs, and `Trap` in the device's hooks.rs.
enum class Mode : uint32_t { Read, Write, VolatileRead, VolatileWrite, Atomic, ConditionalAtomic };
enum class Trap : uint32_t { Index, Division, Cast, Assert, Explicit };

// `Windows` in the device's executor.
struct Window {
    uintptr_t start, size;
};
using Windows = Window[2][256];

// All of it is null while host code runs.
struct Running {
    void* worker;
    uintptr_t stack, stack_size;
    const Windows* windows;
};

#pragma GCC visibility push(default)
extern __thread Running __grader_running __attribute__((tls_model("initial-exec")));

extern "C" {
extern const uintptr_t graderWatched[4];
void graderAccess(void* worker, const volatile void* address, size_t size, size_t alignment, Mode, void* frame);
void graderHostAccess(const volatile void* address, Mode, void* frame);
void graderPoll(void* worker, const volatile void* address);
uint32_t graderBarrier(void* worker, bool predicate, void* frame);
uint32_t graderExchange(void* worker, uint32_t mask, uint64_t value, const uint64_t** offers, void* frame);
uint32_t graderConverged(void* worker, void* frame);
void graderFence(void* worker);
void graderEnters(void* worker, void* frame);
void graderTrap(void* worker, Trap, int64_t index, const char* text, double value, void* frame);
void graderUnsupported(void* worker, __grader::Feature, void* frame);
void graderHostOverrun(Mode, size_t size, size_t buffer_size, void* frame);
void graderPrint(void* worker, const char* text, size_t size);
}
#pragma GCC visibility pop

bool overruns_host_memory(const void* start, size_t size, Mode, void* frame);

// Tells the device of an access that is about to happen. A thread's own stack concerns nobody else.
inline __attribute__((always_inline)) void observe(const volatile void* address, size_t size, size_t alignment, Mode mode, void* frame) {
    const Running& running = __grader_running;
    uintptr_t at = uintptr_t(address);
    if (!running.worker) {
        if (at - graderWatched[0] < graderWatched[1] || at - graderWatched[2] < graderWatched[3]) graderHostAccess(address, mode, frame);
    } else if (at - running.stack >= running.stack_size) {
        graderAccess(running.worker, address, size, alignment, mode, frame);
    }
}

// Whether the device need not be told of a plain access: it is to the thread's own stack, or through a window.
inline __attribute__((always_inline)) bool is_known(const void* address, size_t size, size_t alignment, Mode mode) {
    const Running& running = __grader_running;
    uintptr_t at = uintptr_t(address);
    if (at - running.stack < running.stack_size) return true;
    if (!running.windows || at % alignment) return false;
    const Window& window = (*running.windows)[mode == Mode::Write][uint32_t(at >> 16) * 0x9e3779b1 >> 24];
    uintptr_t offset = at - window.start;
    return __builtin_expect(offset < window.size && (size == 1 || offset + size <= window.size), 1);
}

// A result that a built-in function returns through a pointer.
template <class T> inline __attribute__((always_inline)) void store(T* address, T value, void* frame) {
    observe(address, sizeof(T), alignof(T), Mode::Write, frame);
    *address = value;
}

// The compilers' checks also fire in host code, which is none of the device's business.
inline __attribute__((always_inline)) void trap(Trap kind, int64_t index, const char* text, double value, void* frame) {
    if (void* worker = __grader_running.worker) graderTrap(worker, kind, index, text, value, frame);
}

// Ends the launch if a kernel is calling. Host code may use the feature.
inline __attribute__((always_inline)) void forbid_in_kernel(__grader::Feature feature, void* frame) {
    if (void* worker = __grader_running.worker) graderUnsupported(worker, feature, frame);
}
