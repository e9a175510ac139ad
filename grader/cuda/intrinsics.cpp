// Defines the built-in functions, whose bodies stand in the headers beside their declarations.
#include <fenv.h>
#include <math.h>
#include <time.h>

#include <limits>

#include "hooks.h"

#define GRADER_DEFINE
#include "grader/qualifiers.h"
#include "grader/vectors.h"

extern __thread uint3 threadIdx, blockDim;

namespace {

template <class T> uint64_t bits(T value) {
    uint64_t result = 0;
    __builtin_memcpy(&result, &value, sizeof value);
    return result;
}

template <class T> T from_bits(uint64_t value) {
    T result;
    __builtin_memcpy(&result, &value, sizeof result);
    return result;
}

uint64_t join(unsigned hi, unsigned lo) { return uint64_t(hi) << 32 | lo; }

int lane() { return ((threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x) % 32; }

// Host code that reaches these, through a `__host__ __device__` function, is alone in its block.
unsigned barrier(bool predicate, void* frame) {
    return __grader_running.worker ? graderBarrier(__grader_running.worker, predicate, frame) : predicate;
}

unsigned converged(void* frame) { return __grader_running.worker ? graderConverged(__grader_running.worker, frame) : 1; }

void fence() {
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (__grader_running.worker) graderFence(__grader_running.worker);
}

long long nanoseconds() {
    timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

// Waits for the lanes of a mask, and holds the value that each brought.
struct Meeting {
    const uint64_t* offers = nullptr;
    unsigned lanes = 0;

    template <class T> Meeting(unsigned mask, T value, void* frame) {
        if (void* worker = __grader_running.worker) lanes = graderExchange(worker, mask, bits(value), &offers, frame);
    }

    template <class T> unsigned equal_to(T value) const {
        unsigned equal = 0;
        for (unsigned rest = lanes; rest; rest &= rest - 1)
            if (offers[__builtin_ctz(rest)] == bits(value)) equal |= rest & -rest;
        return equal;
    }

    bool unanimous() const { return !lanes || equal_to(offers[lane()]) == lanes; }

    template <class T, class F> T fold(F combine) const {
        T result = lanes ? from_bits<T>(offers[__builtin_ctz(lanes)]) : 0;
        for (unsigned rest = lanes & (lanes - 1); rest; rest &= rest - 1)
            result = combine(result, from_bits<T>(offers[__builtin_ctz(rest)]));
        return result;
    }
};

// CUDA leaves the value from an absent lane undefined.
template <class T> T shuffle(unsigned mask, T value, int source, bool in_group, void* frame) {
    Meeting meeting(mask, value, frame);
    if (__grader_running.is_followed) graderShuffled(__grader_running.worker, in_group ? source : lane());
    if (!in_group) return value;
    if (meeting.lanes >> source & 1) return from_bits<T>(meeting.offers[source]);
    return __grader_running.worker ? from_bits<T>(graderAbsentLane(__grader_running.worker, source, frame)) : T(0);
}

template <class T, class F> T update(T* address, Mode mode, void* frame, F updated) {
    observe(address, sizeof(T), sizeof(T), mode, frame);
    T old, next;
    __atomic_load(address, &old, __ATOMIC_RELAXED);
    do next = updated(old);
    while (!__atomic_compare_exchange(address, &old, &next, true, __ATOMIC_SEQ_CST, __ATOMIC_RELAXED));
    if (void* worker = __grader_running.worker) graderPoll(worker, address);
    return old;
}

struct Rounding {
    explicit Rounding(int mode) { fesetround(mode); }
    ~Rounding() { fesetround(FE_TONEAREST); }
};

// NaN becomes 0 from a float to 32 bits, and otherwise only the top bit is set.
template <class I> I saturate(long double whole, bool from_float) {
    using Limits = std::numeric_limits<I>;
    if (whole != whole) return from_float && sizeof(I) == 4 ? 0 : I(I(1) << (8 * sizeof(I) - 1));
    return whole <= Limits::min() ? Limits::min() : whole >= Limits::max() ? Limits::max() : I(whole);
}

double sine_of_half_turns(long double x) {
    x = fmodl(x, 2);
    return x == truncl(x) ? 0 * x : sinl(x * M_PIl);
}

}  // namespace

#include "grader/threads.h"
#include "grader/atomics.h"
#include "grader/integers.h"
#include "grader/floats.h"
#include "grader/runtime.h"
#include "grader/launch.h"
#include "grader/translated.h"

namespace __grader {

extern const Kernel* kernels;

bool is_on_device() { return __grader_running.worker; }

bool add(const Kernel& kernel) {
    Kernel* kept = (Kernel*)malloc(sizeof kernel);
    *kept = kernel;
    kept->next = kernels;
    kernels = kept;
    return true;
}

}  // namespace __grader
