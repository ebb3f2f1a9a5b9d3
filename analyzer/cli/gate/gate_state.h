// What the parts of the gate share: suppressions, the baseline and the base revision.
#pragma once

#include "analyzer/cli/gate/gate.h"
#include "analyzer/cli/gate/gate_includes.h"
#include "reports/identity.h"

struct Gate {
    Arena *arena;
    GateSettings settings;
    const char *base_commit; // the hash that --base resolved to
    KnownFindings baseline;

    StringList analysed, project_files; // sorted
    Map analysed_set;
    FindingList findings; // all that are not suppressed
    FindingList suppressed;
    IncludeGraph *includes; // built on first use
    size_t baseline_count, base_count, written_count;
};

// Prints "cusynccheck: " and the message to standard error, and returns false.
bool gate_fail(const Gate *gate, const char *format, ...) PRINTF_LIKE(2, 3);

const char *gate_shown_path(const Gate *gate, const char *path);
bool gate_was_analysed(const Gate *gate, const char *path);

StringList gate_includers(Gate *gate, const char *path);
// Whether the run analysed every CUDA file that includes `path` and is not excluded. If not, the others may have
// findings in it.
bool gate_analysed_all_includers(Gate *gate, const char *path);

// gate_suppressions.c
// Removes the suppressed findings, and reports suppressions that are faulty or have nothing to suppress.
void gate_apply_suppressions(Gate *gate, Results *results);
// Whether a comment hides the finding. `cache` keeps each file's suppressions, and starts zeroed.
bool gate_is_suppressed(const Gate *gate, Map *cache, const Finding *finding);

// gate_baseline.c
bool gate_load_baseline(Gate *gate);
bool gate_write_baseline(Gate *gate);

// gate_revision.c
bool gate_resolve_base(Gate *gate);
// Leaves in `findings` those that the base revision does not have.
bool gate_compare_with_base(Gate *gate, FindingList *findings);
