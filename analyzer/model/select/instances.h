// Picks which instantiations of a template are read, where a dispatch makes hundreds of them.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/ir/ir.h"

typedef struct InstanceSample {
    Arena *arena;
    Map is_value_seen, size_counts;
} InstanceSample;

// Returns whether the instantiation gives some parameter of its template a value that those taken before did not, and
// if so takes it. Every type, enumerator and truth value counts, but only a few values of a parameter that is a size.
bool sample_takes(InstanceSample *sample, const IrFunction *pattern, const IrFunction *instance);

// The order in which to offer a list: from both ends, where the smallest and the largest sizes tend to be.
static inline size_t sample_position(size_t turn, size_t count) {
    return turn % 2 ? count - 1 - turn / 2 : turn / 2;
}
