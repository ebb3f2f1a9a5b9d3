// Turns a unit's result into bytes and back, for the workers' pipes and the cache. One function serves both ways, so
// the two cannot drift apart. The bytes are only ever read by the build that wrote them.
#pragma once

#include "analyzer/cli/run/unit.h"

typedef struct Codec {
    Arena *arena;
    bool is_reading;
    Text written;
    const char *unread, *end; // strings that are read point into these bytes
    bool is_damaged;
} Codec;

Codec codec_writer(Arena *arena);
// Appends a checksum, and gives all the bytes.
Text codec_seal(Codec *writer);
// Bytes that were not sealed as they are give a reader that is damaged from the start. Such a reader yields zeros.
Codec codec_reader(Arena *arena, const Text *sealed);

void codec_bytes(Codec *codec, void *bytes, size_t size);
// Keeps NULL apart from "".
void codec_string(Codec *codec, const char **string);
void codec_strings(Codec *codec, StringList *list);
void codec_kernel_place(Codec *codec, KernelPlace *place);
void codec_result(Codec *codec, UnitResult *result);
// A deep copy without the paths that only the cache needs, which are most of a result's size.
UnitResult codec_compact_copy(Arena *arena, UnitResult result);

#define CODEC_VALUE(codec, value) codec_bytes((codec), &(value), sizeof(value))
