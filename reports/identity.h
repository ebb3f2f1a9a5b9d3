// The order of findings and their stable ids. An id hashes the rule, the path from the project root, the function, the
// anchor and an ordinal among the findings that agree in all four, so it is the same in any clone and survives moved
// lines and reformatting. Baselines and databases hold ids: the recipe must never change.
#pragma once

#include "analyzer/base/map.h"
#include "reports/finding.h"

enum { ID_LENGTH = 16 };

// Sorts the findings by position and gives each its id.
void findings_identify(Arena *arena, const char *root, FindingList *findings);

// Findings that were seen before, in a baseline or at another revision. Zeroed, it holds none.
typedef struct KnownFindings {
    Map severity_by_id;
} KnownFindings;

void known_findings_add(Arena *arena, KnownFindings *known, const char *id, Severity severity);

// Returns the findings that are not known. One that has become more severe is not known. Like findings are counted: if
// two were known and there are three, one is returned, whichever ordinals they had.
FindingList findings_not_known(Arena *arena, const char *root, const FindingList *findings, const KnownFindings *known);
