// Atomics, for exactly the types that CUDA has them for.
#pragma once

#define GRADER_ATOMIC_AS(name, T, mode, updated)                                         \
    GRADER_FUNCTION(T name(T* address, T value), {                                       \
        return update(address, Mode::mode, FRAME, [=](T old) { return updated; });       \
    })
#define GRADER_ATOMIC(name, T, mode, updated)        \
    GRADER_ATOMIC_AS(name, T, mode, updated)         \
    GRADER_ATOMIC_AS(name##_block, T, mode, updated) \
    GRADER_ATOMIC_AS(name##_system, T, mode, updated)
#define GRADER_CAS_AS(name, T)                                                                              \
    GRADER_FUNCTION(T name(T* address, T expected, T value), {                                              \
        return update(address, Mode::CompareAndSwap, FRAME, [=](T old) { return old == expected ? value : old; }); \
    })
#define GRADER_CAS(T) GRADER_CAS_AS(atomicCAS, T) GRADER_CAS_AS(atomicCAS_block, T) GRADER_CAS_AS(atomicCAS_system, T)

#define GRADER_ORDERED_ATOMICS(T)                                              \
    GRADER_ATOMIC(atomicMin, T, ConditionalAtomic, old < value ? old : value)  \
    GRADER_ATOMIC(atomicMax, T, ConditionalAtomic, old > value ? old : value)  \
    GRADER_ATOMIC(atomicAnd, T, ConditionalAtomic, old & value)                \
    GRADER_ATOMIC(atomicOr, T, ConditionalAtomic, old | value)                 \
    GRADER_ATOMIC(atomicXor, T, Atomic, old ^ value)
#define GRADER_INTEGER_ATOMICS(T)                    \
    GRADER_ORDERED_ATOMICS(T)                        \
    GRADER_ATOMIC(atomicAdd, T, Atomic, old + value) \
    GRADER_ATOMIC(atomicExch, T, Atomic, value)      \
    GRADER_CAS(T)

GRADER_INTEGER_ATOMICS(int)
GRADER_INTEGER_ATOMICS(unsigned)
GRADER_INTEGER_ATOMICS(unsigned long long)
GRADER_ORDERED_ATOMICS(long long)
GRADER_CAS(unsigned short)
GRADER_ATOMIC(atomicSub, int, Atomic, old - value)
GRADER_ATOMIC(atomicSub, unsigned, Atomic, old - value)
GRADER_ATOMIC(atomicInc, unsigned, Atomic, old >= value ? 0 : old + 1)
GRADER_ATOMIC(atomicDec, unsigned, Atomic, old == 0 || old > value ? value : old - 1)
GRADER_ATOMIC(atomicAdd, float, Atomic, old + value)
GRADER_ATOMIC(atomicAdd, double, Atomic, old + value)
GRADER_ATOMIC(atomicExch, float, Atomic, value)
