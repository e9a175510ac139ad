// cuRAND's device API, for the generators XORWOW and Philox. libraries/curand.cpp defines it.
#pragma once
#pragma GCC system_header

#include "curand.h"

// The states have the sizes of NVIDIA's. A normal number comes with a twin, which is kept for the next call.
#define GRADER_TWINS int has_float, has_double; float kept_float; double kept_double;
typedef struct curandStateXORWOW { unsigned d, v[5]; GRADER_TWINS } curandStateXORWOW_t, curandState_t, curandState;
typedef struct curandStatePhilox4_32_10 { uint4 ctr, output; uint2 key; unsigned used; GRADER_TWINS } curandStatePhilox4_32_10_t;

#define GRADER_GENERATOR(State)                                                                                  \
    void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset, State*);   \
    void skipahead(unsigned long long, State*);                                                                  \
    void skipahead_sequence(unsigned long long, State*);                                                         \
    unsigned curand(State*);                                                                                     \
    float curand_uniform(State*);                                                                                \
    double curand_uniform_double(State*);                                                                        \
    float curand_normal(State*);                                                                                 \
    double curand_normal_double(State*);                                                                         \
    float2 curand_normal2(State*);                                                                               \
    double2 curand_normal2_double(State*);                                                                       \
    inline float curand_log_normal(State* state, float mean, float deviation) { return expf(mean + deviation * curand_normal(state)); } \
    inline double curand_log_normal_double(State* state, double mean, double deviation) { return exp(mean + deviation * curand_normal_double(state)); }
GRADER_GENERATOR(curandStateXORWOW)
GRADER_GENERATOR(curandStatePhilox4_32_10)

inline uint4 curand4(curandStatePhilox4_32_10* state) { return {curand(state), curand(state), curand(state), curand(state)}; }
inline float4 curand_uniform4(curandStatePhilox4_32_10* state) {
    return {curand_uniform(state), curand_uniform(state), curand_uniform(state), curand_uniform(state)};
}
inline float4 curand_normal4(curandStatePhilox4_32_10* state) {
    const float2 first = curand_normal2(state), second = curand_normal2(state);
    return {first.x, first.y, second.x, second.y};
}
