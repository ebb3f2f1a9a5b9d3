// Edited files as they are to be saved: whole, or as a diff. Lines that did not change keep their bytes.
#pragma once

#include "analyzer/cli/fix/workspace.h"

#include <time.h>

// Replaces the file, unless it has changed since the run began. Returns NULL, or why not.
const char *edited_file_save(Arena *arena, const OpenFile *file, struct timespec run_began);
// Appends a unified diff that names the file `name`. Returns NULL, or why not.
const char *edited_file_diff(Text *diff, const OpenFile *file, const char *name);
