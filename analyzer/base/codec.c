#include "analyzer/base/codec.h"

#include "analyzer/base/map.h"

#include <string.h>

Codec codec_writer(Arena *arena) {
    return (Codec){.arena = arena, .written.arena = arena};
}

Text codec_seal(Codec *writer) {
    uint64_t checksum = hash_bytes(writer->written.bytes, writer->written.length);
    CODEC_VALUE(writer, checksum);
    return writer->written;
}

Codec codec_reader(Arena *arena, const Text *sealed) {
    Codec reader = {.arena = arena, .is_reading = true, .is_damaged = true};
    uint64_t checksum = 0;
    if (sealed->length < sizeof checksum)
        return reader;
    reader.unread = sealed->bytes;
    reader.end = sealed->bytes + sealed->length - sizeof checksum;
    memcpy(&checksum, reader.end, sizeof checksum);
    reader.is_damaged = checksum != hash_bytes(sealed->bytes, sealed->length - sizeof checksum);
    return reader;
}

static const char *take(Codec *reader, size_t size) {
    reader->is_damaged = reader->is_damaged || size > (size_t)(reader->end - reader->unread);
    if (reader->is_damaged)
        return NULL;
    reader->unread += size;
    return reader->unread - size;
}

void codec_bytes(Codec *codec, void *bytes, size_t size) {
    if (!codec->is_reading) {
        text_append_bytes(&codec->written, bytes, size);
        return;
    }
    const char *taken = take(codec, size);
    if (taken)
        memcpy(bytes, taken, size);
    else
        memset(bytes, 0, size);
}

void codec_string(Codec *codec, const char **string) {
    uint32_t size = !codec->is_reading && *string ? (uint32_t)strlen(*string) + 1 : 0;
    CODEC_VALUE(codec, size);
    if (codec->is_reading)
        *string = size ? take(codec, size) : NULL;
    else
        text_append_bytes(&codec->written, *string, size);
}

void *codec_items(Codec *codec, void *items, size_t *count, size_t *capacity, size_t item_size) {
    CODEC_VALUE(codec, *count);
    if (!codec->is_reading)
        return items;
    *capacity = *count;
    return *count ? arena_alloc(codec->arena, *count * item_size) : NULL;
}

void codec_strings(Codec *codec, StringList *list) {
    CODEC_VECTOR(codec, *list, codec_string);
}
