// What the parts of the gate share: suppressions, the baseline and the base revision.
#pragma once

#include "analyzer/cli/gate/gate.h"
#include "analyzer/cli/gate/gate_includes.h"
#include "reports/known.h"

struct Gate {
    Arena *arena;
    GateSettings settings;
    const char *base_commit; // the hash that --base resolved to
    KnownFindings baseline;

    StringList analysed, project_files; // sorted
    Map analysed_set;
    FindingList findings; // all that are not suppressed
    FindingList suppressed;
    FindingList outgrown; // suppressed ones that have gained marks since the base revision, away from any comment
    CoverageList kernels, incomplete_kernels;
    IncludeGraph *includes; // built on first use
    Map tokens_of;          // by path, read on first use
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

// Whether the text of a file defines a function of this name, which may be qualified.
bool gate_file_defines(Gate *gate, const char *path, const char *name);
// Whether the file, as it is today, no longer has the kernel or host function.
bool gate_kernel_has_left(Gate *gate, const char *path, const char *name);
// Holds nothing yet, and lets a kernel that has moved to another file keep what is added.
KnownFindings gate_nothing_known(Gate *gate);

// gate_suppressions.c
// Removes the suppressed findings, and reports suppressions that are faulty or have nothing to suppress. Of a
// suppressed finding, the marks at which a comment stands become known.
void gate_apply_suppressions(Gate *gate, Results *results);
// Whether a comment hides the finding. `cache` keeps each file's suppressions, and starts zeroed.
bool gate_is_suppressed(const Gate *gate, Map *cache, const Finding *finding);

// gate_baseline.c
bool gate_load_baseline(Gate *gate);
bool gate_write_baseline(Gate *gate);

// gate_revision.c
bool gate_resolve_base(Gate *gate);
// Marks as known what the base revision has, fills `outgrown`, and thins out `incomplete_kernels`.
bool gate_compare_with_base(Gate *gate);

// gate_snapshot.c
// Copies the base revision's sources to `folder`, and lists them. `index` is the path of a scratch file.
bool gate_copy_base(Gate *gate, const char *folder, const char *index, StringList *files);
