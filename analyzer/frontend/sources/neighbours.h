// The project's source files nearest to one file, and which of them name a function.
#pragma once

#include "analyzer/base/map.h"
#include "analyzer/base/text.h"

// Start one with `Neighbours neighbours = {arena, root}`. It remembers what it has listed and read.
typedef struct Neighbours {
    Arena *arena;
    const char *root;
    Map folders, files, neighbourhoods;
} Neighbours;

// The other files near `path` whose text holds the word, nearest first.
StringList neighbours_naming(Neighbours *neighbours, const char *path, const char *word);
// The decoded text of one of those.
const char *neighbour_text(Neighbours *neighbours, const char *path);
// How many folders two files have in common.
int neighbours_closeness(const char *first, const char *second);

// Changes when a file near `path` comes, goes or is written. It reads no file.
uint64_t neighbours_stamp(Neighbours *neighbours, const char *path);
// Changes when one that holds any of the words does.
uint64_t neighbours_digest(Neighbours *neighbours, const char *path, const StringList *words);
