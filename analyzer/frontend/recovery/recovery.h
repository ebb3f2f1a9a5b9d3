// Turns the errors of one parse into made-up declarations for the next.
#pragma once

#include "analyzer/frontend/recovery/problems.h"

typedef struct Recovery {
    Sources *sources;
    int rounds; // in which something was learnt
    Guesses guesses;
    const char *text;   // of the header that holds the declarations, or NULL
    Map troubled_files; // the paths of the files that need that header ahead of them
} Recovery;

// Returns true if `text` has changed, so that another parse may get further. After three rounds only errors in device
// functions count, whose bodies an earlier error may have hidden until then, and after five none do.
bool recovery_learn(Recovery *recovery, const Reading *reading);
