// Turns the bytes of a source file into UTF-8 with LF line ends. Unicode encodings are told by their mark or their
// zero bytes, East Asian code pages by their pairs of high bytes, and any other stray byte is taken as Latin-1.
#include "analyzer/base/source_text.h"

#include "analyzer/base/text.h"

#include <errno.h>
#include <fcntl.h>
#include <iconv.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_SOURCE_MIB = 32, SAMPLE_SIZE = 8000, DOS_END_OF_FILE = 0x1a };

typedef struct Bytes {
    const unsigned char *at;
    size_t length;
} Bytes;

static bool starts_with(Bytes bytes, const char *mark, size_t length) {
    return bytes.length >= length && memcmp(bytes.at, mark, length) == 0;
}

// Returns NULL for an encoding whose ASCII characters are single bytes.
static const char *wide_encoding(Bytes bytes) {
    if (starts_with(bytes, "\xff\xfe\0\0", 4))
        return "UTF-32LE";
    if (starts_with(bytes, "\0\0\xfe\xff", 4))
        return "UTF-32BE";
    size_t pairs = (bytes.length < SAMPLE_SIZE ? bytes.length : SAMPLE_SIZE) / 2, little = 0, big = 0;
    for (size_t i = 0; i < pairs; i++) {
        little += bytes.at[2 * i] && !bytes.at[2 * i + 1];
        big += !bytes.at[2 * i] && bytes.at[2 * i + 1];
    }
    if (starts_with(bytes, "\xff\xfe", 2) || (pairs >= 4 && little * 4 > pairs * 3))
        return "UTF-16LE";
    if (starts_with(bytes, "\xfe\xff", 2) || (pairs >= 4 && big * 4 > pairs * 3))
        return "UTF-16BE";
    return NULL;
}

static bool convert(Arena *arena, const char *encoding, Bytes *bytes) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((ssize_t)converter == -1)
        return false;
    size_t capacity = bytes->length * 3 + 1, input_left = bytes->length, output_left = capacity;
    char *input = (char *)bytes->at, *start = arena_alloc(arena, capacity), *output = start;
    bool is_valid = iconv(converter, &input, &input_left, &output, &output_left) != (size_t)-1;
    iconv_close(converter);
    if (is_valid)
        *bytes = (Bytes){(const unsigned char *)start, capacity - output_left};
    return is_valid;
}

static bool is_binary(Bytes bytes) {
    size_t sample = bytes.length < SAMPLE_SIZE ? bytes.length : SAMPLE_SIZE, controls = 0;
    for (size_t i = 0; i < sample; i++)
        controls += bytes.at[i] < '\t' || (bytes.at[i] > '\r' && bytes.at[i] < DOS_END_OF_FILE);
    return memchr(bytes.at, 0, bytes.length) || (controls > 4 && controls * 32 > sample);
}

// The length of the well-formed UTF-8 sequence at `offset`, or 0.
static size_t sequence_length(Bytes bytes, size_t offset) {
    const unsigned char *at = bytes.at + offset;
    if (at[0] < 0x80)
        return 1;
    size_t length = at[0] >= 0xf0 ? 4 : at[0] >= 0xe0 ? 3 : 2;
    if (at[0] < 0xc2 || at[0] > 0xf4 || length > bytes.length - offset)
        return 0;
    for (size_t i = 1; i < length; i++)
        if ((at[i] & 0xc0) != 0x80)
            return 0;
    bool is_overlong = (at[0] == 0xe0 && at[1] < 0xa0) || (at[0] == 0xf0 && at[1] < 0x90);
    bool is_not_a_character = (at[0] == 0xed && at[1] >= 0xa0) || (at[0] == 0xf4 && at[1] >= 0x90);
    return is_overlong || is_not_a_character ? 0 : length;
}

static bool is_utf8(Bytes bytes) {
    for (size_t at = 0, length; at < bytes.length; at += length) {
        uint64_t eight = UINT64_MAX;
        if (bytes.length - at >= sizeof eight)
            memcpy(&eight, bytes.at + at, sizeof eight);
        length = eight & UINT64_C(0x8080808080808080) ? sequence_length(bytes, at) : sizeof eight;
        if (!length)
            return false;
    }
    return true;
}

// It matters because the second byte of a pair may be a backslash, which would join a comment to the next line.
static bool looks_double_byte(Bytes bytes) {
    size_t high = 0, in_runs = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        high += bytes.at[i] >= 0x80;
        in_runs += bytes.at[i] >= 0x80 && i + 1 < bytes.length &&
                   (bytes.at[i + 1] >= 0x80 || bytes.at[i + 1] == '\\' || (i && bytes.at[i - 1] >= 0x80));
    }
    return in_runs * 2 > high;
}

static Text normalize(Arena *arena, Bytes bytes) {
    Text text = {.arena = arena};
    size_t copied = 0;
    for (size_t at = 0; at < bytes.length;) {
        unsigned char byte = bytes.at[at];
        size_t length = byte == '\r' || byte == DOS_END_OF_FILE ? 0 : sequence_length(bytes, at);
        if (length) {
            at += length;
            continue;
        }
        text_append_bytes(&text, (const char *)bytes.at + copied, at - copied);
        copied = ++at;
        if (byte >= 0x80) {
            text_append_char(&text, (char)(0xc0 | byte >> 6));
            text_append_char(&text, (char)(0x80 | (byte & 0x3f)));
        } else if (byte == DOS_END_OF_FILE) {
            text_append_char(&text, ' ');
        } else if (at == bytes.length || bytes.at[at] != '\n') {
            text_append_char(&text, '\n');
        }
    }
    text_append_bytes(&text, (const char *)bytes.at + copied, bytes.length - copied);
    return text;
}

const char *source_text_decode(Arena *arena, const char *bytes, size_t length, SourceText *text) {
    Bytes source = {(const unsigned char *)(length ? bytes : ""), length};
    const char *encoding = wide_encoding(source);
    if ((encoding && !convert(arena, encoding, &source)) || is_binary(source))
        return "is a binary file";
    if (starts_with(source, "\xef\xbb\xbf", 3))
        source = (Bytes){source.at + 3, source.length - 3};
    bool is_valid = is_utf8(source);
    if (!is_valid && looks_double_byte(source))
        is_valid = convert(arena, encoding = "GB18030", &source) || convert(arena, encoding = "CP932", &source);
    if (is_valid && !memchr(source.at, '\r', source.length) && !memchr(source.at, DOS_END_OF_FILE, source.length)) {
        *text = (SourceText){arena_strndup(arena, (const char *)source.at, source.length), source.length};
    } else {
        Text normal = normalize(arena, source);
        *text = (SourceText){text_string(&normal), normal.length};
    }
    text->encoding = !is_valid ? "ISO-8859-1" : encoding ? encoding : "UTF-8";
    text->was_converted = text->length != length || (length && memcmp(text->bytes, bytes, length) != 0);
    return NULL;
}

static const char *read_open_file(Arena *arena, Arena *scratch, int descriptor, SourceText *text) {
    struct stat status;
    if (fstat(descriptor, &status) != 0)
        return strerror(errno);
    if (!S_ISREG(status.st_mode))
        return S_ISDIR(status.st_mode) ? strerror(EISDIR) : "is not a regular file";
    if (status.st_size > (off_t)LARGEST_SOURCE_MIB << 20)
        return arena_format(arena, "is too large: the limit for a source file is %d MiB", LARGEST_SOURCE_MIB);
    size_t size = (size_t)status.st_size, length = 0;
    char *bytes = arena_alloc(scratch, size);
    while (length < size) {
        ssize_t count = read(descriptor, bytes + length, size - length);
        if (count == 0)
            break;
        if (count < 0 && errno != EINTR)
            return strerror(errno);
        length += count > 0 ? (size_t)count : 0;
    }
    return source_text_decode(arena, bytes, length, text);
}

const char *source_text_read(Arena *arena, const char *path, SourceText *text) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor < 0)
        return strerror(errno);
    Arena *scratch = arena_create();
    const char *refusal = read_open_file(arena, scratch, descriptor, text);
    arena_destroy(scratch);
    close(descriptor);
    return refusal;
}
