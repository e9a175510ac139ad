// cuRAND. XORWOW is Marsaglia's generator (2003), and Philox that of Salmon, Moraes, Dror and Shaw (2011).
// The seeding, the spacing of sequences and the way from bits to numbers are NVIDIA's, so the numbers are a GPU's.
#include <curand_kernel.h>

#include "library.h"

using namespace __grader;
using Xorwow = curandStateXORWOW;
using Philox = curandStatePhilox4_32_10;
using Count = unsigned long long;

namespace {

constexpr unsigned WEYL_STEP = 362437;
// XORWOW's sequences are 2^67 steps apart.
constexpr int SEQUENCE_BITS = 67;

void step(unsigned (&v)[5]) {
    const unsigned t = v[0] ^ v[0] >> 2, last = v[4] ^ v[4] << 4 ^ t ^ t << 1;
    v[0] = v[1], v[1] = v[2], v[2] = v[3], v[3] = v[4], v[4] = last;
}

// A step is linear in the state's 160 bits, so many steps are one matrix. Each row is what one bit turns into.
struct Jump {
    unsigned rows[160][5];

    void apply(unsigned (&v)[5]) const {
        unsigned sum[5] = {};
        for (int bit = 0; bit < 160; bit++)
            for (int word = 0; word < 5; word++) sum[word] ^= rows[bit][word] & -(v[bit / 32] >> bit % 32 & 1);
        for (int word = 0; word < 5; word++) v[word] = sum[word];
    }
};

// Each is of twice as many steps as the one before. They are made before any kernel runs.
Jump jumps[SEQUENCE_BITS + 64];
__attribute__((constructor(102))) void make_jumps() {
    for (int bit = 0; bit < 160; bit++) jumps[0].rows[bit][bit / 32] = 1u << bit % 32, step(jumps[0].rows[bit]);
    for (int power = 1; power < SEQUENCE_BITS + 64; power++) {
        jumps[power] = jumps[power - 1];
        for (auto& row : jumps[power].rows) jumps[power - 1].apply(row);
    }
}

void skip(Xorwow& state, Count sequences, Count steps) {
    for (int power = 0; power < 64; power++) {
        if (steps >> power & 1) jumps[power].apply(state.v);
        if (sequences >> power & 1) jumps[SEQUENCE_BITS + power].apply(state.v);
    }
    state.d += WEYL_STEP * unsigned(steps);
}

void seed_with(Xorwow& state, Count seed) {
    const unsigned low = 1099087573u * (unsigned(seed) ^ 0xaad26b49), high = 2591861531u * (unsigned(seed >> 32) ^ 0xf7dcefdd);
    state = {6615241 + high + low, {123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}};
}

unsigned next(Xorwow& state) { return step(state.v), state.v[4] + (state.d += WEYL_STEP); }

// The counter's upper half is the sequence, and each of its values gives four numbers.
void skip(Philox& state, Count sequences, Count steps) {
    unsigned __int128 counter;
    __builtin_memcpy(&counter, &state.ctr, sizeof counter);
    counter += (static_cast<unsigned __int128>(sequences) << 64) + steps / 4 + (state.used + steps % 4) / 4;
    __builtin_memcpy(&state.ctr, &counter, sizeof counter);
    state.used = (state.used + steps) % 4;
    uint4 words = state.ctr;
    for (unsigned round = 0; round < 10; round++) {
        const Count first = 0xd2511f53ull * words.x, second = 0xcd9e8d57ull * words.z;
        words = {unsigned(second >> 32) ^ words.y ^ (state.key.x + round * 0x9e3779b9), unsigned(second),
                 unsigned(first >> 32) ^ words.w ^ (state.key.y + round * 0xbb67ae85), unsigned(first)};
    }
    state.output = words;
}

void seed_with(Philox& state, Count seed) { state = {{}, {}, {unsigned(seed), unsigned(seed >> 32)}}; }

unsigned next(Philox& state) {
    const unsigned word = (&state.output.x)[state.used];
    if (++state.used == 4) skip(state, 0, 0);
    return word;
}

template <class State> float uniform(State& state) { return next(state) * 0x1p-32f + 0x1p-33f; }

template <class State> double fine_uniform(State& state) {
    const Count low = next(state);
    return (low ^ Count(next(state)) << 21) * 0x1p-53 + 0x1p-54;
}

double uniform_double(Xorwow& state) { return fine_uniform(state); }
double uniform_double(Philox& state) { return (next(state) + 1.0) * 0x1p-32; }

// These two are the Box-Muller transform.
template <class State> float2 normals(State& state) {
    const float radius = sqrtf(-2 * logf(uniform(state))), turn = 0x1p-32f * 6.2831855f, angle = fmaf(next(state), turn, turn / 2);
    return {radius * sinf(angle), radius * cosf(angle)};
}

template <class State> double2 fine_normals(State& state) {
    const double radius = sqrt(-2 * log(fine_uniform(state))), angle = 2 * M_PI * fine_uniform(state);
    return {radius * sin(angle), radius * cos(angle)};
}

template <class T, class Draw> T one_of_two(int& has_one, T& kept, Draw draw) {
    if (!(has_one = !has_one)) return kept;
    const auto pair = draw();
    return kept = pair.y, pair.x;
}

// A state that has been read is set, so on the thread's own stack its change concerns no checker.
template <class State> HOOK_INLINE State& changed(State* state) {
    touch(state, 4, 4, Mode::Read);
    if (uintptr_t(state) - __grader_running.stack >= __grader_running.stack_size) observe(state, sizeof *state, 4, Mode::Write, FRAME);
    return *state;
}

}  // namespace

#define GENERATOR(State)                                                                                                \
    void curand_init(Count seed, Count sequence, Count offset, State* state) {                                          \
        observe(state, sizeof *state, 4, Mode::Write, FRAME);                                                           \
        __builtin_memset(state, 0, sizeof *state);                                                                      \
        seed_with(*state, seed), skip(*state, sequence, offset);                                                        \
    }                                                                                                                   \
    void skipahead(Count steps, State* state) { skip(changed(state), 0, steps); }                                       \
    void skipahead_sequence(Count sequences, State* state) { skip(changed(state), sequences, 0); }                      \
    unsigned curand(State* state) { return next(changed(state)); }                                                      \
    float curand_uniform(State* state) { return uniform(changed(state)); }                                              \
    double curand_uniform_double(State* state) { return uniform_double(changed(state)); }                               \
    float2 curand_normal2(State* state) { return normals(changed(state)); }                                             \
    double2 curand_normal2_double(State* state) { return fine_normals(changed(state)); }                                \
    float curand_normal(State* state) { return one_of_two(changed(state).has_float, state->kept_float, [=] { return normals(*state); }); } \
    double curand_normal_double(State* state) { return one_of_two(changed(state).has_double, state->kept_double, [=] { return fine_normals(*state); }); }
GENERATOR(Xorwow)
GENERATOR(Philox)

// The host's generator deals its results out to 4,096 sequences in turn.
struct curandGenerator_st {
    static constexpr Count LANES = 4096;
    bool is_for_host;
    cudaStream_t stream = 0;
    Count seed = 0, offset = 0;
    // There are none until the first draw after a change of the seed or of the offset.
    std::vector<Xorwow> states;
    Count lane = 0;

    Xorwow& next_state() {
        if (states.empty()) {
            states.resize(LANES), lane = offset % LANES;
            seed_with(states[0], seed), skip(states[0], 0, offset / LANES);
            for (Count at = 1; at < LANES; at++) skip(states[at] = states[at - 1], 1, 0);
            for (Count at = 0; at < lane; at++) next(states[at]);
        }
        return states[lane++ % LANES];
    }
};

namespace {

// `draw` gives `WIDTH` results from one state.
template <size_t WIDTH, class T, class Draw> curandStatus_t generate(curandGenerator_t generator, T* results, size_t count, Draw draw) {
    if (!generator) return REFUSE(CURAND_STATUS_NOT_INITIALIZED, "no-handle", "curandCreateGenerator");
    if (count % WIDTH) return REFUSE(CURAND_STATUS_LENGTH_NOT_MULTIPLE, "odd-count", "", count);
    std::vector<T> numbers(count);
    for (size_t at = 0; at < count; at += WIDTH) draw(generator->next_state(), &numbers[at]);
    auto write = [&](size_t at) { save(results + at, numbers[at]); };
    if (!generator->is_for_host) return on_device(generator->stream, count, write) ? CURAND_STATUS_PREEXISTING_FAILURE : CURAND_STATUS_SUCCESS;
    for (size_t at = 0; at < count; at++) write(at);
    return CURAND_STATUS_SUCCESS;
}

template <class T, class Pair> curandStatus_t generate_normal(curandGenerator_t generator, T* results, size_t count, T mean, T deviation, Pair (*draw)(Xorwow&), bool is_log) {
    return generate<2>(generator, results, count, [=](Xorwow& state, T* two) {
        const Pair pair = draw(state);
        two[0] = mean + deviation * pair.x, two[1] = mean + deviation * pair.y;
        if (is_log) two[0] = exp(two[0]), two[1] = exp(two[1]);
    });
}

template <class Change> curandStatus_t set(curandGenerator_t generator, Change change) {
    return generator ? (change(), CURAND_STATUS_SUCCESS) : REFUSE(CURAND_STATUS_NOT_INITIALIZED, "no-handle", "curandCreateGenerator");
}

}  // namespace

#define SETTER(name, parameter, ...) curandStatus_t name(curandGenerator_t it, parameter) { return set(it, [&] { __VA_ARGS__; }); }
curandStatus_t curandCreateGenerator(curandGenerator_t* it, curandRngType_t) { return save(it, new curandGenerator_st{false}), CURAND_STATUS_SUCCESS; }
curandStatus_t curandCreateGeneratorHost(curandGenerator_t* it, curandRngType_t) { return save(it, new curandGenerator_st{true}), CURAND_STATUS_SUCCESS; }
curandStatus_t curandDestroyGenerator(curandGenerator_t it) { return set(it, [&] { delete it; }); }
curandStatus_t curandGenerateSeeds(curandGenerator_t it) { return set(it, [] {}); }
SETTER(curandSetStream, cudaStream_t stream, it->stream = stream)
SETTER(curandSetPseudoRandomGeneratorSeed, Count seed, it->seed = seed, it->states.clear())
SETTER(curandSetGeneratorOffset, Count offset, it->offset = offset, it->states.clear())
SETTER(curandSetGeneratorOrdering, curandOrdering_t, it->states.clear())

#define UNIFORM(name, T, draw) \
    curandStatus_t name(curandGenerator_t it, T* results, size_t count) { return generate<1>(it, results, count, [](Xorwow& state, T* one) { *one = draw(state); }); }
UNIFORM(curandGenerate, unsigned, next)
UNIFORM(curandGenerateUniform, float, uniform)
UNIFORM(curandGenerateUniformDouble, double, fine_uniform)
#define NORMAL(name, T, draw, is_log) \
    curandStatus_t name(curandGenerator_t it, T* results, size_t count, T mean, T deviation) { return generate_normal(it, results, count, mean, deviation, draw<Xorwow>, is_log); }
NORMAL(curandGenerateNormal, float, normals, false)
NORMAL(curandGenerateNormalDouble, double, fine_normals, false)
NORMAL(curandGenerateLogNormal, float, normals, true)
NORMAL(curandGenerateLogNormalDouble, double, fine_normals, true)
