// Positions, and the source text behind a cursor. The text answers what libclang has no call for: which parts of a
// `for` are absent, how a lambda captures, what a dependent member is called.
#include "analyzer/frontend/lower/source.h"
#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/roots.h"

#include <ctype.h>
#include <string.h>

static const char *real_path(Arena *arena, const char *path) {
    const char *real = path_real(arena, path);
    return real ? real : arena_strdup(arena, path);
}

static bool is_modelled(Lowerer *lw, const char *name) {
    const char *directory = lw->unit->modelled_directory;
    return directory && *directory && string_starts_with(name, directory) &&
           (string_ends_with(directory, "/") || name[strlen(directory)] == '/');
}

// clang_getFileContents would first load every source location of the precompiled headers.
static void find_text(Lowerer *lw, CXFile handle, IrFile *file) {
    const char *name = ast_string(lw->unit->scratch, clang_getFileName(handle));
    const char *path = real_path(lw->unit->scratch, name);
    const struct CXUnsavedFile *given = map_get_string(&lw->unit->given_files, name);
    given = given ? given : map_get_string(&lw->unit->given_files, path);
    Text content;
    if (given)
        content = (Text){.bytes = (char *)given->Contents, .length = given->Length};
    else if (file_read(lw->arena, path, &content))
        content.bytes = (char *)clang_getFileContents(lw->unit->clang, handle, &content.length);
    file->text = content.bytes;
    file->text_length = content.length;
}

static const IrFile *file_of(Lowerer *lw, CXFile handle, CXSourceLocation location) {
    if (!handle)
        return lw->unit->no_file;
    IrFile *file = map_get_pointer(&lw->unit->files, handle);
    if (file)
        return file;
    const char *name = ast_string(lw->unit->scratch, clang_getFileName(handle));
    const char *path = real_path(lw->arena, name);
    // One file may be included under several names.
    const char *key = arena_format(lw->unit->scratch, "the file %s", path);
    file = map_get_string(&lw->unit->files, key);
    if (!file) {
        file = NEW(lw->arena, IrFile);
        file->path = path;
        if (is_modelled(lw, name) || is_modelled(lw, path))
            file->origin = IR_MODELLED;
        else if (clang_Location_isInSystemHeader(location) || string_ends_with(name, RECOVERY_FILE_SUFFIX))
            file->origin = IR_SYSTEM;
        if (file->origin == IR_PROJECT) {
            find_text(lw, handle, file);
            lower_place_file(lw, file);
        }
        map_put_string(lw->arena, &lw->unit->files, key, file);
    }
    map_put_pointer(lw->arena, &lw->unit->files, handle, file);
    return file;
}

IrPosition ast_point(Lowerer *lw, CXSourceLocation location) {
    CXFile handle = NULL;
    unsigned line = 0, column = 0, offset = 0;
    clang_getFileLocation(location, &handle, &line, &column, &offset);
    return (IrPosition){file_of(lw, handle, location), line, column, line, column, offset, offset};
}

IrPosition ast_position(Lowerer *lw, CXCursor cursor) {
    CXSourceRange extent = clang_getCursorExtent(cursor);
    IrPosition position = ast_point(lw, clang_getRangeStart(extent));
    if (position.file == lw->unit->no_file)
        return lw->frame->position;
    IrPosition end = ast_point(lw, clang_getRangeEnd(extent));
    if (end.file == position.file && end.offset > position.offset) {
        position.end_line = end.line;
        position.end_column = end.column;
        position.end_offset = end.offset;
    } else if (position.file->text && position.offset < position.file->text_length) {
        // A macro put the end before the start.
        uint32_t length = (uint32_t)scan_name_length(position.file->text + position.offset);
        position.end_column += length ? length : 1;
        position.end_offset += length ? length : 1;
    }
    return position;
}

IrPosition ast_name_position(Lowerer *lw, CXCursor cursor) {
    IrPosition position = ast_point(lw, clang_getCursorLocation(cursor));
    size_t length = 0;
    if (position.file->text && position.offset < position.file->text_length)
        length = scan_name_length(position.file->text + position.offset);
    position.end_column += length ? length : 1;
    position.end_offset += length ? length : 1;
    return position;
}

// Without lines and columns, which would make clang read the file.
const IrFile *ast_file(Lowerer *lw, CXCursor cursor) {
    CXSourceLocation location = clang_getCursorLocation(cursor);
    CXFile handle = NULL;
    clang_getExpansionLocation(location, &handle, NULL, NULL, NULL);
    return file_of(lw, handle, location);
}

IrOrigin ast_origin(Lowerer *lw, CXCursor cursor) {
    return ast_file(lw, cursor)->origin;
}

bool ast_is_recovered(Lowerer *lw, CXCursor cursor) {
    const IrFile *file = ast_file(lw, cursor);
    return file->origin == IR_SYSTEM && string_ends_with(file->path, RECOVERY_FILE_SUFFIX);
}

typedef struct Spelled {
    const char *file, *at;
} Spelled;

static Spelled spelled_at(Lowerer *lw, CXSourceLocation location) {
    CXFile handle = NULL;
    unsigned offset = 0;
    clang_getSpellingLocation(location, &handle, NULL, NULL, &offset);
    IrFile *contents = handle ? map_get_pointer(&lw->unit->texts, handle) : NULL;
    if (handle && !contents) {
        contents = NEW(lw->arena, IrFile);
        find_text(lw, handle, contents);
        map_put_pointer(lw->arena, &lw->unit->texts, handle, contents);
    }
    if (contents && contents->text && offset <= contents->text_length)
        return (Spelled){contents->text, contents->text + offset};
    const char *nothing = "";
    return (Spelled){nothing, nothing};
}

const char *ast_text_at(Lowerer *lw, CXSourceLocation location) {
    return spelled_at(lw, location).at;
}

const char *ast_text(Lowerer *lw, CXCursor cursor) {
    return ast_text_at(lw, clang_getRangeStart(clang_getCursorExtent(cursor)));
}

const char *ast_spelling(Lowerer *lw, CXCursor cursor) {
    enum { LONGEST = 400 };
    CXSourceRange extent = clang_getCursorExtent(cursor);
    Spelled start = spelled_at(lw, clang_getRangeStart(extent)), end = spelled_at(lw, clang_getRangeEnd(extent));
    if (start.file != end.file || end.at < start.at || end.at - start.at > LONGEST)
        return "";
    return arena_strndup(lw->unit->scratch, start.at, (size_t)(end.at - start.at));
}

static bool is_name_character(char character) {
    return isalnum((unsigned char)character) || character == '_' || character == '$' || (character & 0x80);
}

static const char *back_over_blank(const char *file, const char *at) {
    while (at > file && (isspace((unsigned char)at[-1]) || at[-1] == '\\'))
        at--;
    return at;
}

char ast_character_before(Lowerer *lw, CXSourceLocation location) {
    Spelled spelled = spelled_at(lw, location);
    const char *at = back_over_blank(spelled.file, spelled.at);
    return (char)(at > spelled.file ? at[-1] : '\0');
}

static const char *back_over_angles(const char *file, const char *at) {
    for (int angles = 0, parentheses = 0; at > file && at[-1] != ';';) {
        char character = *--at;
        parentheses += (character == ')') - (character == '(');
        if (!parentheses)
            angles += (character == '>') - (character == '<');
        if (!angles)
            break;
    }
    return back_over_blank(file, at);
}

const char *ast_trailing_name(Lowerer *lw, CXCursor cursor) {
    Spelled end = spelled_at(lw, clang_getRangeEnd(clang_getCursorExtent(cursor)));
    const char *name = end.at > end.file && end.at[-1] == '>' ? back_over_angles(end.file, end.at) : end.at;
    while (name > end.file && is_name_character(name[-1]))
        name--;
    if (!scan_name_length(name))
        return NULL;
    const char *before = back_over_blank(end.file, name);
    size_t keyword = strlen("template");
    if ((size_t)(before - end.file) >= keyword && !strncmp(before - keyword, "template", keyword))
        before = back_over_blank(end.file, before - keyword);
    if (before > end.file && before[-1] == '~')
        return before - 1;
    bool follows_access =
        before - end.file >= 2 && (before[-1] == '.' || !strncmp(before - 2, "->", 2) || !strncmp(before - 2, "::", 2));
    return follows_access ? name : NULL;
}

bool ast_is_declared_with(Lowerer *lw, CXCursor declaration, const char *word) {
    IrPosition name = ast_point(lw, clang_getCursorLocation(declaration));
    IrPosition start = ast_point(lw, clang_getRangeStart(clang_getCursorExtent(declaration)));
    const char *from = ast_text(lw, declaration);
    scan_word(&from, "static");
    if (scan_word(&from, word))
        return true;
    if (!name.file->text || name.file != start.file || name.offset < start.offset)
        return false;
    return memmem(name.file->text + start.offset, name.offset - start.offset, word, strlen(word)) != NULL;
}

bool ast_has_specifier(Lowerer *lw, CXCursor declaration, const char *word) {
    Spelled name = spelled_at(lw, clang_getCursorLocation(declaration));
    CXSourceLocation first = clang_getRangeStart(clang_getCursorExtent(declaration));
    unsigned start = 0, end = 0;
    // The declaration may open with a macro, which is spelled elsewhere.
    clang_getExpansionLocation(first, NULL, NULL, NULL, &start);
    clang_getExpansionLocation(clang_getCursorLocation(declaration), NULL, NULL, NULL, &end);
    if (start > end || end != (size_t)(name.at - name.file))
        return false;
    for (const char *at = name.file + start; at < name.at; at = scan_blank(scan_item(at)))
        if (scan_word(&at, word))
            return true;
    return false;
}

// Scanning

const char *scan_blank(const char *text) {
    for (;;) {
        if (isspace((unsigned char)*text) || *text == '\\') {
            text++;
        } else if (text[0] == '/' && text[1] == '/') {
            text += strcspn(text, "\n");
        } else if (text[0] == '/' && text[1] == '*') {
            const char *end = strstr(text + 2, "*/");
            text = end ? end + 2 : text + strlen(text);
        } else {
            return text;
        }
    }
}

size_t scan_name_length(const char *text) {
    size_t length = 0;
    while (is_name_character(text[length]))
        length++;
    return length;
}

bool scan_word(const char **text, const char *word) {
    const char *at = scan_blank(*text);
    size_t length = strlen(word);
    if (strncmp(at, word, length) != 0 || (is_name_character(*word) && is_name_character(at[length])))
        return false;
    *text = scan_blank(at + length);
    return true;
}

static const char *scan_token(const char *text) {
    const char *past_blank = scan_blank(text);
    if (past_blank != text || !*text)
        return past_blank;
    if (isdigit((unsigned char)*text)) {
        while (is_name_character(*text) || *text == '\'')
            text++;
        return text;
    }
    if (*text != '"' && *text != '\'')
        return text + (is_name_character(*text) ? scan_name_length(text) : 1);
    char quote = *text++;
    while (*text && *text != quote && *text != '\n')
        text += text[0] == '\\' && text[1] ? 2 : 1;
    return *text ? text + 1 : text;
}

const char *scan_item(const char *text) {
    int depth = 0;
    do {
        depth += (*text == '(' || *text == '[' || *text == '{') - (*text == ')' || *text == ']' || *text == '}');
        text = scan_token(text);
    } while (depth > 0 && *text);
    return text;
}

const char *scan_argument(const char *text) {
    int angles = 0;
    for (char previous = ' '; *text && !strchr(";)]}", *text); previous = text[-1]) {
        if (!strncmp(text, "->", 2) || !strncmp(text, "<<", 2) || !strncmp(text, "<=", 2)) {
            text += 2;
            continue;
        }
        if (!angles && (*text == ',' || *text == '>'))
            break;
        angles += (*text == '<' && is_name_character(previous)) - (*text == '>');
        text = scan_item(text);
    }
    return text;
}

const char *scan_angles(const char *text) {
    do
        text = scan_argument(text + 1);
    while (*text == ',');
    return scan_blank(*text == '>' ? text + 1 : text);
}
