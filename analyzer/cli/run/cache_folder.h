// Where the cache lives, and the bound on its size. The front end's precompiled headers count too.
#pragma once

#include "analyzer/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

// $XDG_CACHE_HOME/cusynccheck, else under ~/.cache; it need not exist. NULL if there is no home folder either.
const char *cache_folder(Arena *arena);
int64_t cache_folder_size(Arena *arena, const char *folder);

// Creates the folder, and keeps other runs from trimming it until this one leaves. Returns -1 if it cannot be written.
int cache_folder_enter(Arena *arena, const char *folder);
// The last run to leave removes what was used longest ago, until `limit` bytes are left. After a run that added
// little, that is put off if it was done lately.
void cache_folder_leave(const char *folder, int lock, int64_t limit, bool added_little);
