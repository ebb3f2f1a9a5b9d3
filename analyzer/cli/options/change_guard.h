// Under --base, the tree is a change under test, and must not decide how it is tested. What it may not do is undone,
// and what loosens the gate is put in options->gate_notices.
#pragma once

#include "analyzer/cli/options/configuration.h"

// Before the configuration at `path` is applied. A file outside the project is no part of the change.
void guard_configuration(Arena *arena, const char *revision, const char *path, Configuration *configuration,
                         Options *options);
// Once all options are read: the database, the baseline and the compile database may be part of the change too.
void guard_files(Arena *arena, Options *options);
