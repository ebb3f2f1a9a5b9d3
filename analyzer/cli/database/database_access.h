// What the database commands share: finding the file, reporting problems, and delivering output.
#pragma once

#include "analyzer/cli/database/database_commands.h"
#include "analyzer/cli/options/options.h"

// Prints one line to standard error. database_refuse also returns status 2.
void database_tell(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);
int database_refuse(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

const char *database_path(Arena *arena, const DatabaseSettings *settings);
// Creates the folder if the mode writes. Returns NULL, having said why, if that fails, or if a database to be read was
// named with --db and is missing.
Store *database_open(Arena *arena, const DatabaseSettings *settings, StoreMode mode);
// Returns false, having said why, if anything went wrong since the store was opened.
bool database_close(Arena *arena, Store *store);

// The settings of the writers, without results.
Output database_output(const DatabaseSettings *settings);
// Writes to the file that -o names, or to standard output, and returns the exit status.
int database_deliver(const DatabaseSettings *settings, const Text *text);
