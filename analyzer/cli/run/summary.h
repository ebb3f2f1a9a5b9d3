// The last lines of a check, on standard error: what was found, and above all what could not be looked at.
#pragma once

#include "analyzer/cli/run/check.h"
#include "analyzer/cli/run/inputs.h"

typedef struct Summary {
    const Options *options;
    const Inputs *inputs;
    const CheckOutcome *outcome;
    Results shown;
    const char *hidden; // from the gate
    size_t triaged;
    double started_at, collected_at, analysed_at; // by process_clock
} Summary;

void summary_print(Arena *arena, const Summary *summary);
void summary_print_statistics(Arena *arena, const Summary *summary);
