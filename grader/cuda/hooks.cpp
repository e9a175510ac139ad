// What the compiler's instrumentation calls, in place of the sanitizers' own libraries, and the C
// functions that are redirected here with --wrap.
#include "hooks.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cuda_runtime.h"
#include "grader/translated.h"

extern __thread uint3 threadIdx, blockIdx, blockDim, gridDim;
// Every `extern __shared__` array is linked to this. The room after its largest size catches overruns.
// Its size is odd, so that no `thread_local` of the host's is aligned like shared memory by following it.
alignas(1 << 17) __thread char __grader_dynamic_shared[(1 << 18) - 4095];

namespace __grader {
struct Kernel;
const Kernel* kernels;
}  // namespace __grader

// `Locals` in the device's module.rs.
struct Locals {
    void *thread_idx, *block_idx, *block_dim, *grid_dim, *running, *dynamic_shared;
    const void* kernels;
};

extern "C" void* __real_memset(void*, int, size_t);

namespace {

// The sanitizers' descriptions of a place and of a type.
struct Place {
    const char* file;
    uint32_t line, column;
};
struct Type {
    uint16_t kind, info;
    char name[1];
};
struct TwoTypes {
    Place place;
    const Type *first, *second;
};

int64_t integer(const Type& type, uintptr_t value) {
    int unused = 64 - (1 << (type.info >> 1));
    return type.info & 1 && unused > 0 ? int64_t(value) << unused >> unused : int64_t(value);
}

double real(const Type& type, uintptr_t value) {
    float single;
    double wide;
    __builtin_memcpy(&single, &value, sizeof single);
    __builtin_memcpy(&wide, &value, sizeof wide);
    return type.info == 32 ? single : wide;
}

struct Mismatch {
    Place place;
    const Type* type;
    uint8_t alignment_bits, use;
};
struct OneType {
    Place place;
    const Type* type;
};

// A host that overflows on purpose does so very often, and the device needs to hear of it only once.
const OneType* last_in_host;

void overflow(const OneType* data, int64_t left, char sign, uintptr_t right, void* frame) {
    void* worker = __grader_running.worker;
    if (!worker && __atomic_exchange_n(&last_in_host, data, __ATOMIC_RELAXED) == data) return;
    graderOverflow(worker, left, sign, integer(*data->type, right), data->type->name, frame);
}

// It is a function of its own, so that a hook saves no registers on its quick path.
template <size_t size, size_t alignment, Mode mode> __attribute__((noinline)) void observe_apart(void* address, void* frame) {
    observe(address, size, alignment, mode, frame);
}

size_t with_red_zone(size_t size) { return size > SIZE_MAX - RED_ZONE ? size : size + RED_ZONE; }

void* allocated(void* start, size_t size, void* frame) {
    if (!start) return nullptr;
    __real_memset(static_cast<char*>(start) + size, PAST_THE_END, RED_ZONE);
    graderHostAllocated(start, size, frame);
    return start;
}

// Whether this is the C library's to free.
bool releases(void* start, void* frame) {
    if (!start) return true;
    if (void* worker = __grader_running.worker) return graderKernelFrees(worker, start, frame), false;
    uintptr_t at = uintptr_t(start);
    return graderHostReleases(start, is_inside(at, graderWatched[0]) || is_inside(at, graderWatched[1]), frame);
}

}  // namespace

long long clock64();

void __grader::unsupported(Feature feature) { graderUnsupported(__grader_running.worker, feature, FRAME); }

void __grader::reach_end() {
    if (void* worker = __grader_running.worker) graderReachesEnd(worker);
}

void __grader::unset_bytes(const volatile void* start, size_t size, const char* name, bool is_array, bool is_constructed) {
    void* worker = __grader_running.worker;
    if (!worker) return;
    char* bytes = const_cast<char*>(static_cast<const volatile char*>(start));
    if (!is_constructed) __real_memset(bytes, UNSET, size);
    graderUnsetLocal(worker, start, size, name, is_array, FRAME);
    // g++ has filled the object with the same byte before its constructor ran, which has set all other words.
    for (size_t at = 0; is_constructed && at < size; at += 4) {
        uint32_t word = 0;
        if (at + 4 <= size) __builtin_memcpy(&word, bytes + at, 4);
        if (word != 0x01010101u * UNSET) graderLocalAccess(worker, bytes + at, at + 4 <= size ? 4 : size - at, Mode::Write, FRAME);
    }
}

extern "C" {

__attribute__((visibility("default"))) Locals graderLocals() {
    return {&threadIdx, &blockIdx, &blockDim, &gridDim, &__grader_running, __grader_dynamic_shared, __grader::kernels};
}

#define HOOK(name, size, alignment, mode) \
    void __tsan_##name##size(void* address) { observe(address, size, alignment, Mode::mode, FRAME); }
#define PLAIN(name, size, alignment, mode)                                                                  \
    __attribute__((aligned(64))) void __tsan_##name##size(void* address) {                                  \
        if (!is_known(address, size, alignment, Mode::mode)) observe_apart<size, alignment, Mode::mode>(address, FRAME); \
    }
#define VOLATILE_READ(name, size, alignment)                                   \
    void __tsan_##name##size(void* address) {                                  \
        if (void* worker = __grader_running.worker) graderPoll(worker, address); \
        observe(address, size, alignment, Mode::VolatileRead, FRAME);          \
    }
#define HOOKS(size, alignment)                                                                    \
    PLAIN(read, size, alignment, Read) PLAIN(unaligned_read, size, 1, Read)                       \
    PLAIN(write, size, alignment, Write) PLAIN(unaligned_write, size, 1, Write)                   \
    VOLATILE_READ(volatile_read, size, alignment) VOLATILE_READ(unaligned_volatile_read, size, 1) \
    HOOK(volatile_write, size, alignment, VolatileWrite) HOOK(unaligned_volatile_write, size, 1, VolatileWrite)
// The compilers call the widest hooks for a pair of pointers too, so an alignment of 16 has a check of its own.
HOOKS(1, 1) HOOKS(2, 2) HOOKS(4, 4) HOOKS(8, 8) HOOKS(16, 8)

void __sanitizer_cov_trace_pc() {
    if (void* worker = __grader_running.worker) graderEnters(worker, FRAME);
}

void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit() {}
void __tsan_ignore_thread_begin() {}
void __tsan_ignore_thread_end() {}
void __tsan_vptr_read(void**) {}
void __tsan_vptr_update(void** address, void*) { observe(address, sizeof(void*), 1, Mode::Write, FRAME); }
void __tsan_read_range(void* address, size_t size) { if (size) observe(address, size, 1, Mode::Read, FRAME); }
void __tsan_write_range(void* address, size_t size) { if (size) observe(address, size, 1, Mode::Write, FRAME); }

// C++'s own atomics, which host code and the standard library use. In a kernel they count as any other access, but for
// the load of a single byte, which is how a function tests whether its static variables are set.
#define IN_KERNEL(mode) \
    if (__grader_running.worker) observe(address, sizeof *address, sizeof *address, Mode::mode, FRAME)
#define STANDARD_UPDATE(bits, T, name, builtin, mode)               \
    T __tsan_atomic##bits##_##name(T* address, T value, int) {      \
        IN_KERNEL(mode);                                            \
        return builtin(address, value, __ATOMIC_SEQ_CST);           \
    }
#define STANDARD_ATOMICS(bits, T)                                                                                   \
    T __tsan_atomic##bits##_load(T* address, int) {                                                                 \
        if (bits > 8) IN_KERNEL(VolatileRead);                                                                      \
        return __atomic_load_n(address, __ATOMIC_SEQ_CST);                                                          \
    }                                                                                                               \
    STANDARD_UPDATE(bits, T, store, __atomic_exchange_n, VolatileWrite)                                             \
    STANDARD_UPDATE(bits, T, exchange, __atomic_exchange_n, Atomic)                                                 \
    STANDARD_UPDATE(bits, T, fetch_add, __atomic_fetch_add, Atomic)                                                 \
    STANDARD_UPDATE(bits, T, fetch_sub, __atomic_fetch_sub, Atomic)                                                 \
    STANDARD_UPDATE(bits, T, fetch_and, __atomic_fetch_and, Atomic)                                                 \
    STANDARD_UPDATE(bits, T, fetch_or, __atomic_fetch_or, Atomic)                                                   \
    STANDARD_UPDATE(bits, T, fetch_xor, __atomic_fetch_xor, Atomic)                                                 \
    bool __tsan_atomic##bits##_compare_exchange_strong(T* address, T* expected, T value, int, int) {                \
        IN_KERNEL(CompareAndSwap);                                                                                  \
        return __atomic_compare_exchange_n(address, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);    \
    }                                                                                                               \
    bool __tsan_atomic##bits##_compare_exchange_weak(T* address, T* expected, T value, int, int) {                  \
        return __tsan_atomic##bits##_compare_exchange_strong(address, expected, value, 0, 0);                       \
    }                                                                                                               \
    T __tsan_atomic##bits##_compare_exchange_val(T* address, T expected, T value, int, int) {                       \
        return __tsan_atomic##bits##_compare_exchange_strong(address, &expected, value, 0, 0), expected;            \
    }
STANDARD_ATOMICS(8, uint8_t) STANDARD_ATOMICS(16, uint16_t) STANDARD_ATOMICS(32, uint32_t) STANDARD_ATOMICS(64, uint64_t)
void __tsan_atomic_thread_fence(int) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }
void __tsan_atomic_signal_fence(int) {}

void __ubsan_handle_out_of_bounds(TwoTypes* types, uintptr_t index) {
    trap(Trap::Index, integer(*types->second, index), types->first->name, 0, FRAME);
}
void __grader_aligned(void* address, size_t alignment, int written) {
    if (uintptr_t(address) % alignment) observe(address, alignment, alignment, written ? Mode::Write : Mode::Read, FRAME);
}
void __ubsan_handle_type_mismatch_v1(Mismatch* mismatch, void* address) {
    const uint8_t load = 0, store = 1;
    if (!__grader_running.worker || mismatch->alignment_bits != 4 || (mismatch->use != load && mismatch->use != store)) return;
    observe(address, 16, 16, mismatch->use == store ? Mode::Write : Mode::Read, FRAME);
}
void __ubsan_handle_divrem_overflow(void*, uintptr_t, uintptr_t divisor) {
    if (divisor == 0) trap(Trap::Division, 0, "", 0, FRAME);
}
#define OVERFLOW(name, sign)                                                                 \
    void __ubsan_handle_##name##_overflow(OneType* data, uintptr_t left, uintptr_t right) {  \
        overflow(data, integer(*data->type, left), sign, right, FRAME);                      \
    }
OVERFLOW(add, '+') OVERFLOW(sub, '-') OVERFLOW(mul, '*')
void __ubsan_handle_negate_overflow(OneType* data, uintptr_t value) { overflow(data, 0, '-', value, FRAME); }
void __ubsan_handle_shift_out_of_bounds(TwoTypes* types, uintptr_t, uintptr_t distance) {
    trap(Trap::Shift, integer(*types->second, distance), types->first->name, 0, FRAME);
}
void __ubsan_handle_float_cast_overflow(TwoTypes* types, uintptr_t value) {
    trap(Trap::Cast, 0, types->second->name, real(*types->first, value), FRAME);
}

void* __real_memmove(void*, const void*, size_t);
#define COPY(name)                                                  \
    void* name(void* to, const void* from, size_t size) {           \
        if (size) observe(from, size, 1, Mode::Read, FRAME);        \
        if (size) observe(to, size, 1, Mode::Write, FRAME);         \
        return __real_memmove(to, from, size);                      \
    }
#define FILL(name)                                                  \
    void* name(void* to, int byte, size_t size) {                   \
        if (size) observe(to, size, 1, Mode::Write, FRAME);         \
        return __real_memset(to, byte, size);                       \
    }
COPY(__wrap_memcpy) COPY(__wrap_memmove) COPY(__tsan_memcpy) COPY(__tsan_memmove)
FILL(__wrap_memset) FILL(__tsan_memset)

#define RESULTS_BY_POINTER(T, f)                                                                             \
    void __real_sincos##f(T, T*, T*);                                                                        \
    T __real_modf##f(T, T*);                                                                                 \
    T __real_frexp##f(T, int*);                                                                              \
    void __wrap_sincos##f(T x, T* sine, T* cosine) {                                                         \
        T s, c;                                                                                              \
        __real_sincos##f(x, &s, &c), store(sine, s, FRAME), store(cosine, c, FRAME);                         \
    }                                                                                                        \
    T __wrap_modf##f(T x, T* whole) { return observe(whole, sizeof(T), 1, Mode::Write, FRAME), __real_modf##f(x, whole); } \
    T __wrap_frexp##f(T x, int* power) { return observe(power, sizeof(int), 1, Mode::Write, FRAME), __real_frexp##f(x, power); }
RESULTS_BY_POINTER(float, f)
RESULTS_BY_POINTER(double, )

// The translator adds calls of these two, and the device looks for their symbols.
int __grader_uses_heap() { return 0; }
int __grader_names_second_device() { return 0; }

#define ALLOCATOR(name)                                                                                 \
    void* __real_##name(size_t);                                                                        \
    void* __wrap_##name(size_t size) {                                                                  \
        if (void* worker = __grader_running.worker) return graderKernelAllocates(worker, size, FRAME); \
        return allocated(__real_##name(with_red_zone(size)), size, FRAME);                              \
    }
ALLOCATOR(malloc) ALLOCATOR(_Znwm) ALLOCATOR(_Znam)

#define RELEASER(name)                                          \
    void __real_##name(void*, size_t);                          \
    void __wrap_##name(void* start, size_t size) {              \
        if (releases(start, FRAME)) __real_##name(start, size); \
    }
RELEASER(free) RELEASER(_ZdlPv) RELEASER(_ZdlPvm) RELEASER(_ZdaPv) RELEASER(_ZdaPvm)

void* __real_realloc(void*, size_t);
void* __wrap_realloc(void* start, size_t size) {
    return allocated(__real_realloc(releases(start, FRAME) ? start : nullptr, with_red_zone(size)), size, FRAME);
}
void* __real_calloc(size_t, size_t);
void* __wrap_calloc(size_t count, size_t size) {
    if (__builtin_mul_overflow(count, size, &size)) return nullptr;
    return allocated(__real_calloc(1, with_red_zone(size)), size, FRAME);
}

size_t __real_fread(void*, size_t, size_t, FILE*);
size_t __wrap_fread(void* to, size_t size, size_t count, FILE* file) {
    // The file may be shorter than what is asked for, so only the start is sure to be written.
    if (size && count) observe(to, 1, 1, Mode::Write, FRAME);
    return __real_fread(to, size, count, file);
}
size_t __real_fwrite(const void*, size_t, size_t, FILE*);
size_t __wrap_fwrite(const void* from, size_t size, size_t count, FILE* file) {
    if (size && count) observe(from, size * count, 1, Mode::Read, FRAME);
    return __real_fwrite(from, size, count, file);
}

int __wrap_printf(const char* format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int size;
    if (void* worker = __grader_running.worker) {
        char text[4096];
        size = vsnprintf(text, sizeof text, format, arguments);
        if (size > 0) graderPrint(worker, text, size_t(size) < sizeof text ? size : sizeof text - 1);
        // On a GPU it returns the number of arguments, not of characters.
        size = 0;
        for (const char* at = format; *at; at++)
            if (*at == '%' && at[1]) size += *++at != '%';
    } else {
        size = vprintf(format, arguments);
    }
    va_end(arguments);
    return size;
}

clock_t __real_clock();
clock_t __wrap_clock() { return __grader_running.worker ? clock64() : __real_clock(); }

void __real___assert_fail(const char*, const char*, unsigned, const char*);
void __wrap___assert_fail(const char* condition, const char* file, unsigned line, const char* function) {
    graderTrap(__grader_running.worker, Trap::Assert, 0, condition, 0, FRAME);
    __real___assert_fail(condition, file, line, function);
}

}  // extern "C"
