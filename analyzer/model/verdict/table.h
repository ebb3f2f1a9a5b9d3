// The one place where doubts become a warning, a note or silence.
#pragma once

#include "analyzer/model/machine/doubts.h"

#include "analyzer/base/arena.h"

typedef enum Verdict { VERDICT_SILENT, VERDICT_NOTE, VERDICT_WARNING } Verdict;

// The weakest of the verdicts of its doubts; a warning if there are none.
Verdict verdict_of(Doubts doubts);
// The doubts that decide the verdict, as the end of a sentence; "" if there are none.
const char *doubts_text(Arena *arena, Doubts doubts);
