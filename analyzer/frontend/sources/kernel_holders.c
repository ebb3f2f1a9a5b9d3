#include "analyzer/frontend/sources/kernel_holders.h"

#include "analyzer/base/path.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/sources/outline.h"

#include <string.h>
#include <sys/stat.h>

enum { LARGEST_FILE = 4 << 20 };

#define SOURCE_SUFFIXES ".cpp .cc .cxx .c .hip "

static bool defines_kernel(Arena *arena, const char *text, size_t length) {
    Tokens tokens = tokens_read(arena, text, length);
    Outline outline = outline_read(arena, &tokens);
    FOR_EACH (declaration, outline)
        for (const Token *at = declaration->first; declaration->body && at < declaration->body; at++)
            if (token_is(at, "__global__") && at[1].kind == TOKEN_WORD)
                return true;
    return false;
}

// Holes for str.format, %, string.Template or Jinja.
static bool has_holes(const char *string) {
    return strstr(string, "{{") || strstr(string, "%(") || strchr(string, '$') || strstr(string, "{%");
}

// Where the string or comment that starts here ends, or else the next byte.
static const char *end_of_item(const char *at, size_t *quotes) {
    *quotes = *at != '"' && *at != '\'' ? 0 : at[1] == *at && at[2] == *at ? 3 : 1;
    if (!*quotes)
        return at + (*at == '#' ? strcspn(at, "\n") : 1);
    const char *end = at + *quotes;
    while (*end && strncmp(end, at, *quotes) != 0 && (*quotes == 3 || *end != '\n'))
        end += *end == '\\' && end[1] ? 2 : 1;
    return end + (*end == *at ? *quotes : 0);
}

bool keep_cuda_strings(Arena *arena, SourceText *python) {
    char *kept = arena_strndup(arena, python->bytes, python->length);
    for (char *at = kept; *at; at++)
        *at = *at == '\n' ? '\n' : ' ';
    bool has_any = false;
    size_t quotes = 0;
    for (const char *at = python->bytes, *end; *at; at = end) {
        end = end_of_item(at, &quotes);
        size_t offset = (size_t)(at - python->bytes);
        if (quotes < 3 || end - at < 6 || (offset && at[-1] == 'f') || (offset > 1 && at[-1] == 'r' && at[-2] == 'f'))
            continue;
        const char *string = arena_strndup(arena, at + 3, (size_t)(end - at) - 6), *after = end + strspn(end, " ");
        bool is_kernel = strstr(string, "__global__") && defines_kernel(arena, string, strlen(string));
        // A docstring may speak of __device__ too.
        bool is_helper = strstr(string, "__device__") && string_ends_with(string, "}\n") && !strstr(string, ">>> ");
        if ((!is_kernel && !is_helper) || has_holes(string) || *after == '%' || strstr(string, ">>> "))
            continue;
        memcpy(kept + offset + 3, string, (size_t)(end - at) - 6);
        has_any |= is_kernel;
    }
    *python = (SourceText){kept, python->length, true};
    return has_any;
}

static bool has_suffix(Arena *arena, const char *path, const char *suffixes) {
    return *path_suffix(path) && strstr(suffixes, arena_format(arena, "%s ", path_suffix(path)));
}

static Holding holding_of(Arena *arena, const char *path) {
    bool is_source = has_suffix(arena, path, SOURCE_SUFFIXES);
    bool is_header = has_suffix(arena, path, ".h .hh .hpp .hxx .inl .inc .cuinl ");
    bool is_text = has_suffix(arena, path, ".py .pyx .ipynb .jinja .j2 .in .template .rs ");
    struct stat status;
    SourceText text;
    if (!(is_source || is_header || is_text) || stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        status.st_size > LARGEST_FILE || source_text_read(arena, path, &text) || !strstr(text.bytes, "__global__"))
        return HOLDS_NO_KERNEL;
    if (!is_text && defines_kernel(arena, text.bytes, text.length))
        return is_source ? HOLDS_CHECKABLE_KERNELS : HOLDS_OTHER_KERNELS;
    bool has_kernel_in_string = false;
    Tokens tokens = is_text ? (Tokens){0} : tokens_read(arena, text.bytes, text.length);
    FOR_EACH (token, tokens.code)
        has_kernel_in_string |=
            token->kind == TOKEN_STRING && memmem(token->text, token->length, "__global__ ", strlen("__global__ "));
    has_kernel_in_string |= is_text && strstr(text.bytes, "void");
    if (string_ends_with(path, ".py") && keep_cuda_strings(arena, &text))
        return HOLDS_CHECKABLE_KERNELS;
    return has_kernel_in_string ? HOLDS_OTHER_KERNELS : HOLDS_NO_KERNEL;
}

Holding file_holding(const char *path) {
    Arena *scratch = arena_create();
    Holding holding = holding_of(scratch, path);
    arena_destroy(scratch);
    return holding;
}

bool file_holds_checkable_kernels(const char *path) {
    Arena *scratch = arena_create();
    bool holds =
        has_suffix(scratch, path, SOURCE_SUFFIXES ".py ") && holding_of(scratch, path) == HOLDS_CHECKABLE_KERNELS;
    arena_destroy(scratch);
    return holds;
}
