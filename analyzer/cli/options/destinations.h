// A checkout may be a stranger's. Whatever its links and its configuration say, a run replaces only what the user names
// or what the checker itself wrote, and runs no program of the tree's choosing.
#pragma once

#include "analyzer/cli/options/options.h"

// `configured` holds the options as they were before the command line was applied. Returns NULL, or why the run must
// not start.
const char *destinations_check(Arena *arena, const Options *configured, Options *options);
