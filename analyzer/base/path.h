// File names as text. Only path_real and path_current_directory ask the file system.
#pragma once

#include "analyzer/base/arena.h"

#include <stdbool.h>

// `name` itself if it is absolute.
const char *path_join(Arena *arena, const char *directory, const char *name);
// Joins `path` to the absolute `base`, and removes ".", ".." and repeated slashes without following links.
const char *path_absolute(Arena *arena, const char *base, const char *path);
// Absolute, with links resolved. Returns NULL and leaves errno set if the file cannot be reached.
const char *path_real(Arena *arena, const char *path);
// Absolute, with links resolved as far as the path exists.
const char *path_resolve(Arena *arena, const char *base, const char *path);
// Returns NULL and leaves errno set if the folder has been removed.
const char *path_current_directory(Arena *arena);

// These three take absolute paths in normal form. A folder is under itself.
bool path_is_under(const char *directory, const char *path);
// The tail of `path` if it is under `directory`, else all of it.
const char *path_inside(const char *directory, const char *path);
// Always relative, with ".." where needed.
const char *path_relative(Arena *arena, const char *directory, const char *path);

const char *path_directory(Arena *arena, const char *path);
const char *path_name(const char *path);
// From the last dot of the name; "" if there is none.
const char *path_suffix(const char *path);
// By its suffix, such as .h, .hpp or .cuh.
bool path_is_header(const char *path);
