// cuRAND's device interface. It is modelled because a draw is an update of the state, which may be in shared or global
// memory, and because the real header holds megabytes of tables. States have their true sizes.
#pragma once
#pragma clang system_header
#define CURAND_KERNEL_H_

#include <curand.h>

#define __CSC_RANDOM_STATE(name, words) typedef struct name { unsigned __word, __rest[words - 1]; } name##_t;
__CSC_RANDOM_STATE(curandStateXORWOW, 12)
__CSC_RANDOM_STATE(curandStatePhilox4_32_10, 16)
__CSC_RANDOM_STATE(curandStateMRG32k3a, 12)
__CSC_RANDOM_STATE(curandStateSobol32, 35)
__CSC_RANDOM_STATE(curandStateScrambledSobol32, 35)
__CSC_RANDOM_STATE(curandStateSobol64, 134)
__CSC_RANDOM_STATE(curandStateScrambledSobol64, 134)
typedef curandStateXORWOW curandState, curandState_t;

// A pure function of the state, so that threads with the same seed draw the same numbers.
template <class Result, class... Inputs> __CSC_ANY Result __csc_random(Inputs...);
template <class Result, class State> __CSC_ANY Result __csc_draw(State *state) {
    unsigned word = state->__word;
    state->__word = __csc_random<unsigned>(word);
    return __csc_random<Result>(word);
}

template <class State>
__CSC_ANY void curand_init(unsigned long long seed, unsigned long long sequence, unsigned long long offset,
                           State *state) {
    // A part of an unknown record counts as data, so a branch on a draw can go either way.
    state->__word = __csc_random<uint2>(seed, sequence, offset).x;
}
template <class Direction, class State> __CSC_ANY void curand_init(Direction *vectors, size_t offset, State *state) {
    curand_init((size_t)vectors, 0, offset, state);
}
template <class Direction, class State>
__CSC_ANY void curand_init(Direction *vectors, size_t scramble, size_t offset, State *state) {
    curand_init((size_t)vectors, scramble, offset, state);
}
template <class State> __CSC_ANY void skipahead(unsigned long long count, State *state) {
    curand_init(state->__word, 0, count, state);
}
template <class State> __CSC_ANY void skipahead_sequence(unsigned long long count, State *state) {
    skipahead(count, state);
}

#define __CSC_DRAW(Result, name)                                                                                       \
    template <class State, class... Shape> __CSC_ANY Result name(State *state, Shape...) {                             \
        return __csc_draw<Result>(state);                                                                              \
    }
#define __CSC_DISTRIBUTION(name)                                                                                       \
    __CSC_DRAW(float, name) __CSC_DRAW(float2, name##2) __CSC_DRAW(float4, name##4)                                    \
    __CSC_DRAW(double, name##_double) __CSC_DRAW(double2, name##2_double) __CSC_DRAW(double4, name##4_double)
__CSC_DRAW(unsigned, curand) __CSC_DRAW(uint4, curand4)
__CSC_DRAW(unsigned, curand_poisson) __CSC_DRAW(uint4, curand_poisson4)
__CSC_EACH(__CSC_DISTRIBUTION, curand_uniform, curand_normal, curand_log_normal)
__CSC_ANY uint4 curand_Philox4x32_10(uint4 counter, uint2 key);
__CSC_ANY float _curand_uniform(unsigned);
