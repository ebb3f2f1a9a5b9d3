// Checks what the later stages take for granted about a trace. A fault is a bug in the checker, not in the user's code.
#pragma once

#include "analyzer/model/trace/trace.h"

// Describes the first fault, or returns NULL.
const char *trace_fault(Arena *arena, const Trace *trace);
