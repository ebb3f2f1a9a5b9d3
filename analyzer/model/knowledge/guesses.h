// All that the model guesses about device code from a name. What a body does is never guessed if it can be read.
#pragma once

#include <stdbool.h>

typedef enum NameGuess {
    // A collective, an atomic, a barrier or a fence: `total = blockSum(mine)`, but not `checksum(mine)`.
    GUESS_SYNCHRONIZES,
    // A library's function that touches nothing that other threads see, whatever it is given: `curand_init(...)`.
    GUESS_HARMLESS,
    // One that writes through the pointers it is given, how far is not known: `std::fill(first, last, 0)`.
    GUESS_ALGORITHM,
    // One that hands its result back that way: `cudaMalloc(&buffer, size)`.
    GUESS_FILLS_FIRST_ARGUMENT,
    // One that only spells instructions, however many layers it takes, so that a fault in it is its caller's:
    // `cute::copy`.
    GUESS_BUILDING_BLOCK,
} NameGuess;

// The name has its namespaces. Tested by test_guesses.py.
bool name_suggests(const char *name, NameGuess guess);
// Is this the name of a constant that is 32, as WARP_SIZE and THREADS_PER_WARP are?
bool name_is_warp_size(const char *name);
