// A worker's limits on time and memory, as its analysis meets them.
#pragma once

#include "analyzer/cli/options/options.h"

typedef struct Limits {
    const Options *options;
    size_t *begun;  // the pieces of work begun so far, in memory that the worker's parent can read
    size_t stop_at; // the piece that an earlier attempt did not survive, from 1; else 0
} Limits;

// From now on the process is ended by SIGPROF when its processor time is up.
void limits_start(const Limits *limits);
// Whether there is room for another piece of work, and for reporting after it.
bool limits_allow_more(const Limits *limits);
