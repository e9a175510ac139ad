// The CPU device's entry points, and what the support library's files share.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "include/grader/unsupported.h"

// The frame of the function that the student's code called, from which its line follows.
#define FRAME __builtin_frame_address(0)

// `Mode` in the checkers' execution.rs, and `Trap` in the device's hooks.rs.
enum class Mode : uint32_t { Read, Write, VolatileRead, VolatileWrite, Atomic, ConditionalAtomic, CompareAndSwap };
enum class Trap : uint32_t { Index, Division, Cast, Assert, Explicit, Shift, PartialWarp, MatrixStride };

// The byte that fills a local variable until it is set.
constexpr uint8_t UNSET = 0xfe;
// Each block of the host's heap is followed by this many bytes of this value. `RED_ZONE` in the device's buffers.rs.
constexpr size_t RED_ZONE = 16;
constexpr uint8_t PAST_THE_END = 0xfb;

struct Span {
    uintptr_t start, size;
};

// `Slot` and `Windows` in the device's executor.
struct alignas(64) Window {
    Span span;
    const uint32_t *cells, *expected;
    uintptr_t shift;
    uint64_t is_global;
};
struct Windows {
    Window slots[2][256];
    mutable uint64_t global_loads, global_stores, shared_loads;
};

// All of it is null while host code runs.
struct Running {
    void* worker;
    uintptr_t stack, stack_size;
    const Windows* windows;
    // This is the stack's size until the launch declares a local without a value, and then 0.
    uintptr_t quiet_stack_size;
    // Whether a trace follows the running block.
    uintptr_t is_followed;
};

#pragma GCC visibility push(default)
extern __thread Running __grader_running __attribute__((tls_model("initial-exec")));

extern "C" {
// `Watched` in the device's host module.
extern const Span graderWatched[3];
extern const Windows graderHostWindows;
void graderAccess(void* worker, const volatile void* address, size_t size, size_t alignment, Mode, void* frame);
void graderLocalAccess(void* worker, const volatile void* address, size_t size, Mode, void* frame);
void graderUnsetLocal(void* worker, const volatile void* address, size_t size, const char* name, bool is_array, void* frame);
void graderHostAccess(const volatile void* address, size_t size, Mode, void* frame);
void graderHeapAccess(const volatile void* address, size_t size, Mode, void* frame);
void graderHostAllocated(void* start, size_t size, void* frame);
bool graderHostReleases(void* start, bool may_be_cudas, void* frame);
uint64_t graderAbsentLane(void* worker, uint32_t lane, void* frame);
void graderOverflow(void* worker, int64_t left, char sign, int64_t right, const char* type, void* frame);
void graderPoll(void* worker, const volatile void* address);
uint32_t graderBarrier(void* worker, bool predicate, void* frame);
void graderWaitForGrid(void* worker, void* frame);
bool graderIsCooperative(void* worker);
void* graderKernelAllocates(void* worker, size_t size, void* frame);
void graderKernelFrees(void* worker, void* start, void* frame);
uint32_t graderExchange(void* worker, uint32_t mask, uint64_t value, const uint64_t** offers, void* frame);
uint32_t graderConverged(void* worker, void* frame);
void graderShuffled(void* worker, uint32_t lane);
void graderFence(void* worker);
void graderReachesEnd(void* worker);
void graderEnters(void* worker, void* frame);
void graderTrap(void* worker, Trap, int64_t index, const char* text, double value, void* frame);
void graderUnsupported(void* worker, __grader::Feature, void* frame);
void graderPrint(void* worker, const char* text, size_t size);
}
#pragma GCC visibility pop

#define HOOK_INLINE inline __attribute__((always_inline))

HOOK_INLINE bool is_inside(uintptr_t at, const Span& span) { return at - span.start < span.size; }

HOOK_INLINE uint32_t slot_of(uintptr_t at) { return uint32_t(at >> 16) * 0x9e3779b1 >> 24; }

HOOK_INLINE const Window& window_at(const Windows& windows, uintptr_t at, Mode mode) {
    return windows.slots[mode == Mode::Write][slot_of(at)];
}

HOOK_INLINE bool covers(const Window& window, uintptr_t at, size_t size) {
    uintptr_t offset = at - window.span.start;
    return __builtin_expect(offset < window.span.size && (size == 1 || offset + size <= window.span.size), 1);
}

// Whether the window's guard lets an access through that the window covers.
HOOK_INLINE bool admits(const Window& window, uintptr_t at, size_t size, size_t alignment) {
    const size_t shift = size >= 4 ? 2 : size / 2, first = (at - window.span.start) >> shift;
    if (window.shift != shift || alignment < size_t(1) << shift) return false;
    for (size_t cell = 0; cell < size >> shift; cell++)
        if (__atomic_load_n(&window.cells[first + cell], __ATOMIC_RELAXED) != *window.expected) return false;
    return true;
}

// Whether the device must hear of an access by host code, as it is to memory that CUDA may have a claim on.
HOOK_INLINE bool is_watched(uintptr_t at, size_t size, Mode mode) {
    bool is_near = is_inside(at, graderWatched[0]) || is_inside(at, graderWatched[1]) || is_inside(at, graderWatched[2]);
    bool is_plain = mode == Mode::Read || mode == Mode::Write;
    return __builtin_expect(is_near, 0) && !(is_plain && covers(window_at(graderHostWindows, at, mode), at, size));
}

// Tells the device of an access that is about to happen.
HOOK_INLINE void observe(const volatile void* address, size_t size, size_t alignment, Mode mode, void* frame) {
    const Running& running = __grader_running;
    uintptr_t at = uintptr_t(address);
    if (!running.worker) {
        bool is_plain = mode == Mode::Read || mode == Mode::Write;
        if (is_watched(at, size, mode)) graderHostAccess(address, size, mode, frame);
        if (is_plain && (size > RED_ZONE || *(const uint8_t*)at == PAST_THE_END)) graderHeapAccess(address, size, mode, frame);
    } else if (at - running.stack >= running.stack_size) {
        graderAccess(running.worker, address, size, alignment, mode, frame);
    } else {
        // Clang does not report a store to a local struct's field, so only the bytes show that a copy of it is sound.
        for (size_t byte = 0; mode == Mode::Read && byte < size; byte++)
            if (((const uint8_t*)at)[byte] != UNSET) return;
        graderLocalAccess(running.worker, address, size, mode, frame);
    }
}

// Whether an access to a thread's own stack may meet a local that is not set. A read must meet it with all its bytes.
HOOK_INLINE bool may_be_unset(const void* address, size_t size, Mode mode) {
    const uint8_t* bytes = static_cast<const uint8_t*>(address);
    if (mode == Mode::Read || size == 1) return bytes[0] == UNSET;
    if (size > 8) return true;
    const uint64_t ones = 0x0101010101010101;
    uint64_t word = 0;
    __builtin_memcpy(&word, bytes, size);
    word ^= ones * UNSET;
    // This is the usual test for a zero byte in a word.
    return (word - ones) & ~word & ones << 7;
}

// Whether the device need not be told of a plain access: it passes through a window, is to a local that is set, or is the
// host's use of its own memory.
HOOK_INLINE bool is_known(const void* address, size_t size, size_t alignment, Mode mode) {
    const Running& running = __grader_running;
    uintptr_t at = uintptr_t(address);
    if (!running.windows) return !is_watched(at, size, mode) && *static_cast<const uint8_t*>(address) != PAST_THE_END;
    if (at - running.stack < running.quiet_stack_size) return true;
    const Windows& windows = *running.windows;
    const Window& window = window_at(windows, at, mode);
    if (__builtin_expect(at % alignment == 0, 1) && covers(window, at, size)) {
        // Where a count goes must not depend on a load, or all of the kernel's later loads would wait for that.
        if (!window.cells) {
            if (mode == Mode::Read && window.is_global) windows.global_loads++;
        } else if (!admits(window, at, size, alignment)) {
            return false;
        } else if (mode == Mode::Write) {
            windows.global_stores++;
        } else {
            windows.global_loads += window.is_global, windows.shared_loads += !window.is_global;
        }
        return true;
    }
    return at - running.stack < running.stack_size && !may_be_unset(address, size, mode);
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
