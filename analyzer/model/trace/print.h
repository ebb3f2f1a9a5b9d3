// Traces as text, in the notation that docs/trace.md describes.
#pragma once

#include "analyzer/model/trace/trace.h"

#include <stdio.h>

// Long terms are cut short with "...".
const char *term_text(Arena *arena, const Term *term);
// What the event does, with neither its place nor its guard: "store shared 4 at=&tile + 8 value=0".
const char *event_text(Arena *arena, const Event *event);
// Ends with the trace's gaps, and with its fault if it has one.
void trace_print(const Trace *trace, FILE *out);
