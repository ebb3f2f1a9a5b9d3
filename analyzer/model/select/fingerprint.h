// Hashes of what can change a kernel's findings: its events, their addresses and guards, and its launches. Arithmetic
// on data is left out, so `map<Relu>` and `map<Tanh>` have one fingerprint, and only one of them need be run.
#pragma once

#include "analyzer/model/select/launch.h"

typedef struct Fingerprint {
    uint64_t hash;
    bool *matters; // by parameter
} Fingerprint;

// The launches say whether two of the kernel's pointers can be the same.
Fingerprint fingerprint_of_trace(Trace *trace, const LaunchList *launches);
// Launches that differ only in the names of their unknowns, or in arguments that do not matter, hash alike.
uint64_t fingerprint_of_run(Trace *trace, const Fingerprint *fingerprint, const Launch *launch);
