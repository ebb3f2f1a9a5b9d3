// Turns records into bytes and back. One function serves both ways, so the two cannot drift apart. The bytes are only
// ever read by the build that wrote them.
#pragma once

#include "analyzer/base/text.h"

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
// Gives the items of a vector: those it has when writing, and room for them when reading.
void *codec_items(Codec *codec, void *items, size_t *count, size_t *capacity, size_t item_size);

#define CODEC_VALUE(codec, value) codec_bytes((codec), &(value), sizeof(value))

#define CODEC_VECTOR(codec, vector, codec_item)                                                                        \
    do {                                                                                                               \
        (vector).items =                                                                                               \
            codec_items((codec), (vector).items, &(vector).count, &(vector).capacity, sizeof *(vector).items);         \
        FOR_EACH (item, (vector))                                                                                      \
            (codec_item)((codec), item);                                                                               \
    } while (0)
