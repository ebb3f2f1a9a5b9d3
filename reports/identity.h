// The order of findings and their stable ids. An id hashes the rule, the path from the project root, the function, the
// anchor and an ordinal among the findings that agree in all four, so it is the same in any clone and survives moved
// lines and reformatting. Baselines and databases hold ids: the recipe must never change.
//
// Several findings can have one source, as the callers of a PTX wrapper do. Release 0.1 reported them as one, at the
// source. The first of them keeps that id, and it is the `source_id` of all.
#pragma once

#include "analyzer/base/map.h"
#include "reports/finding.h"

enum { ID_LENGTH = 16 };

void findings_sort(FindingList *findings);
// Sorts the findings and gives each its ids.
void findings_identify(Arena *arena, const char *root, FindingList *findings);

// The id that a finding that is first at its source would have as the `ordinal`th of its like.
const char *finding_id_at(Arena *arena, const char *root, const Finding *finding, size_t ordinal);
