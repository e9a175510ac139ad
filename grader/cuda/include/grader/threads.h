// Built-in variables, barriers, fences and warp functions.
#pragma once

#ifndef GRADER_DEFINE
// Real thread-local variables, so that a debugger prints them.
extern __thread const uint3 threadIdx, blockIdx;
extern __thread const dim3 blockDim, gridDim;
#endif
static const int warpSize = 32;

GRADER_FUNCTION(void __syncthreads(), { barrier(false, FRAME); })
GRADER_FUNCTION(int __syncthreads_count(int predicate), { return barrier(predicate, FRAME); })
GRADER_FUNCTION(int __syncthreads_or(int predicate), { return barrier(predicate, FRAME) != 0; })
GRADER_FUNCTION(int __syncthreads_and(int predicate), { return barrier(!predicate, FRAME) == 0; })
GRADER_FUNCTION(void __grader_wait_for_grid(), { if (void* worker = __grader_running.worker) graderWaitForGrid(worker, FRAME); })
GRADER_FUNCTION(bool __grader_is_cooperative(), { return __grader_running.worker && graderIsCooperative(__grader_running.worker); })
GRADER_FUNCTION(void __threadfence(), { fence(); })
GRADER_FUNCTION(void __threadfence_block(), { fence(); })
GRADER_FUNCTION(void __threadfence_system(), { fence(); })
GRADER_FUNCTION(void __nanosleep(unsigned), {})
GRADER_FUNCTION(void __trap(), { trap(Trap::Explicit, 0, "", 0, FRAME); })
GRADER_FUNCTION(long long clock64(), { return nanoseconds(); })

GRADER_FUNCTION(void __grader_syncwarp(unsigned mask), { Meeting(mask, 0, FRAME); })
GRADER_INLINE void __syncwarp(unsigned mask = 0xffffffff) { __grader_syncwarp(mask); }
// A function of `wmma` starts with this. The stride is that of its matrix in bytes, or 0.
GRADER_FUNCTION(void __grader_join_whole_warp(long stride), {
    const unsigned lanes = Meeting(~0u, 0, FRAME).lanes;
    if (lanes != ~0u) trap(Trap::PartialWarp, __builtin_popcount(lanes), "", 0, FRAME);
    if (stride % 16) trap(Trap::MatrixStride, stride, "", 0, FRAME);
})
GRADER_FUNCTION(unsigned __activemask(), { return converged(FRAME); })
GRADER_FUNCTION(unsigned __ballot_sync(unsigned mask, int vote), { return Meeting(mask, !!vote, FRAME).equal_to(1); })
GRADER_FUNCTION(int __any_sync(unsigned mask, int vote), { return Meeting(mask, !!vote, FRAME).equal_to(1) != 0; })
GRADER_FUNCTION(int __all_sync(unsigned mask, int vote), { return Meeting(mask, !!vote, FRAME).equal_to(0) == 0; })
GRADER_FUNCTION(int __uni_sync(unsigned mask, int vote), { return Meeting(mask, !!vote, FRAME).unanimous(); })

#define GRADER_SHUFFLES(T)                                                                          \
    GRADER_FUNCTION(T __shfl_sync(unsigned mask, T value, int source, int width = 32), {            \
        return shuffle(mask, value, (lane() & -width) | (source & (width - 1)), true, FRAME);       \
    })                                                                                              \
    GRADER_FUNCTION(T __shfl_up_sync(unsigned mask, T value, unsigned delta, int width = 32), {     \
        int source = lane() - int(delta & 31);                                                      \
        return shuffle(mask, value, source, source >= (lane() & -width), FRAME);                    \
    })                                                                                              \
    GRADER_FUNCTION(T __shfl_down_sync(unsigned mask, T value, unsigned delta, int width = 32), {   \
        int source = lane() + int(delta & 31);                                                      \
        return shuffle(mask, value, source, source < (lane() & -width) + width, FRAME);             \
    })                                                                                              \
    GRADER_FUNCTION(T __shfl_xor_sync(unsigned mask, T value, int bits, int width = 32), {          \
        int source = lane() ^ (bits & 31);                                                          \
        return shuffle(mask, value, source, source < (lane() & -width) + width, FRAME);             \
    })                                                                                              \
    GRADER_FUNCTION(unsigned __match_any_sync(unsigned mask, T value), {                            \
        return Meeting(mask, value, FRAME).equal_to(value);                                         \
    })                                                                                              \
    GRADER_FUNCTION(unsigned __match_all_sync(unsigned mask, T value, int* all), {                  \
        bool same = Meeting(mask, value, FRAME).unanimous();                                        \
        store(all, int(same), FRAME);                                                               \
        return same ? mask : 0;                                                                     \
    })
GRADER_SHUFFLES(int)
GRADER_SHUFFLES(unsigned)
GRADER_SHUFFLES(long)
GRADER_SHUFFLES(unsigned long)
GRADER_SHUFFLES(long long)
GRADER_SHUFFLES(unsigned long long)
GRADER_SHUFFLES(float)
GRADER_SHUFFLES(double)

#define GRADER_REDUCE(name, T, combined)                                    \
    GRADER_FUNCTION(T __reduce_##name##_sync(unsigned mask, T value), {     \
        return Meeting(mask, value, FRAME).fold<T>([](T a, T b) { return combined; }); \
    })
GRADER_REDUCE(add, int, a + b)
GRADER_REDUCE(min, int, a < b ? a : b)
GRADER_REDUCE(max, int, a > b ? a : b)
GRADER_REDUCE(add, unsigned, a + b)
GRADER_REDUCE(min, unsigned, a < b ? a : b)
GRADER_REDUCE(max, unsigned, a > b ? a : b)
GRADER_REDUCE(and, unsigned, a & b)
GRADER_REDUCE(or, unsigned, a | b)
GRADER_REDUCE(xor, unsigned, a ^ b)

#define GRADER_LOAD(name) template <class T> GRADER_INLINE T name(const T* address) { return *address; }
GRADER_LOAD(__ldg) GRADER_LOAD(__ldca) GRADER_LOAD(__ldcg) GRADER_LOAD(__ldcs) GRADER_LOAD(__ldlu) GRADER_LOAD(__ldcv)
