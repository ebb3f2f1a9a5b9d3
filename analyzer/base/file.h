// Whole files and folders. A function that returns a string returns NULL on success, and else the cause of the failure
// without the path ("Permission denied").
#pragma once

#include "analyzer/base/text.h"

#include <stdint.h>

bool file_exists(const char *path);
bool file_is_directory(const char *path);
bool file_is_regular(const char *path);

// Starts `content` afresh in `arena`. Its bytes are never NULL on success, and are followed by a NUL.
const char *file_read(Arena *arena, const char *path, Text *content);
// Appends what is left to read of an open file.
const char *file_read_descriptor(int descriptor, Text *content);
const char *file_write_descriptor(int descriptor, const void *bytes, size_t size);
// Readers see the old content or the new, never a part. A link is written through and a file keeps its mode. What is
// no regular file, such as /dev/stdout, is written in place.
const char *file_write_atomic(const char *path, const void *bytes, size_t size);

// With any missing parents.
const char *file_make_directories(const char *path);
// A new private folder under $TMPDIR, with links resolved. Returns NULL and leaves errno set on failure.
const char *file_temporary_directory(Arena *arena);
// Follows no links, and removes what it can.
void file_remove_tree(const char *path);
// Appends the names in a folder, sorted, without "." and "..".
const char *file_list_directory(Arena *arena, const char *path, StringList *names);

// Waits for an exclusive lock on `path`, creating it. Returns -1 and leaves errno set on failure. The lock ends with
// the process at the latest.
int file_lock(const char *path);
// Accepts -1.
void file_unlock(int lock);
// A hash of the content of a large file that nobody changes in place; 0 if it cannot be read.
uint64_t file_checksum(const char *path);
