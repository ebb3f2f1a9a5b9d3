// Lists the project's files by name, the first time that a header is looked for. Case is ignored, and backslashes are
// taken for slashes, since much CUDA code is written on Windows.
#include "analyzer/frontend/sources/project_index.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/process.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_INDEXED_ENTRIES = 200000 };

static const char *in_small_letters(Arena *arena, const char *name) {
    char *copy = arena_strdup(arena, name);
    for (char *at = copy; *at; at++)
        *at = (char)tolower((unsigned char)*at);
    return copy;
}

static void index_file(Arena *arena, ProjectIndex *index, const char *file) {
    const char *name = in_small_letters(arena, path_name(file));
    StringList *files = map_get_string(&index->files_by_name, name);
    if (!files)
        map_put_string(arena, &index->files_by_name, name, files = NEW(arena, StringList));
    PUSH(arena, *files, file);
}

// The last holds our own package's headers, when that is unpacked in the project or installed in its virtual
// environment.
bool holds_installed_software(const char *folder) {
    return string_ends_with(folder, "/node_modules") || string_ends_with(folder, "/site-packages") ||
           string_ends_with(folder, "/lib/cusynccheck");
}

static Map folders_ignored_by_git(Arena *arena, const char *root) {
    Map ignored = {0};
    if (!file_exists(path_join(arena, root, ".git")))
        return ignored;
    ProcessResult git = process_run(
        arena, &(ProcessRequest){.arguments = ARGUMENTS("git", "-c", "core.fsmonitor=false", "ls-files", "-z",
                                                        "--others", "--ignored", "--exclude-standard", "--directory"),
                                 .directory = root,
                                 .environment = ARGUMENTS("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")});
    for (size_t at = 0; at < git.output.length; at += strlen(git.output.bytes + at) + 1)
        map_put_string(arena, &ignored, path_absolute(arena, root, git.output.bytes + at), root);
    return ignored;
}

// Breadth first and in sorted order, so that a tree past the limit is cut at the same place every time. What git
// ignores comes last, since it may be a data set as well as a build's generated headers.
static void index_project(Arena *arena, ProjectIndex *index) {
    Map ignored = folders_ignored_by_git(arena, index->root);
    StringList folders = {0}, last = {0};
    PUSH(arena, folders, index->root);
    for (size_t next = 0, seen = 0; next < folders.count && seen < MOST_INDEXED_ENTRIES; next++) {
        struct dirent **entries = NULL;
        int count = scandir(folders.items[next], &entries, NULL, alphasort);
        for (int i = 0; i < count; i++) {
            const char *name = entries[i]->d_name, *file = path_join(arena, folders.items[next], name);
            bool is_folder =
                entries[i]->d_type == DT_DIR || (entries[i]->d_type == DT_UNKNOWN && file_is_directory(file));
            bool is_ignored = map_get_string(&ignored, file);
            seen += !is_ignored;
            if (!is_folder && *path_suffix(name))
                index_file(arena, index, file);
            else if (is_folder && name[0] != '.' && !holds_installed_software(file))
                PUSH(arena, *(is_ignored ? &last : &folders), file);
            free(entries[i]);
        }
        free((void *)entries);
        if (next + 1 == folders.count) {
            string_list_extend(arena, &folders, &last);
            last.count = 0;
        }
    }
    index->is_indexed = true;
}

// Nearer to the including file is better, then the exact case, then a shorter path.
static long closeness(const char *directory, const char *file, const char *spelling) {
    long shared = 0, depth = 0;
    for (size_t i = 0; file[i] && (directory[i] == file[i] || (!directory[i] && file[i] == '/')); i++) {
        shared += file[i] == '/';
        if (!directory[i])
            break;
    }
    for (const char *at = file; *at; at++)
        depth += *at == '/';
    return (string_ends_with(file, spelling) ? 1L << 24 : 0) + (shared << 12) - depth;
}

// With a leading slash, forward slashes and no "..", so that it can be compared with the end of a path.
static const char *as_tail(Arena *arena, const char *spelling) {
    char *portable = arena_format(arena, "/%s", spelling);
    for (char *at = portable; (at = strchr(at, '\\')); at++)
        *at = '/';
    return path_absolute(arena, "/", portable);
}

static StringList candidates(Arena *arena, ProjectIndex *index, const char *tail) {
    StringList matches = {0};
    if (!index->root || !*path_suffix(tail))
        return matches;
    if (!index->is_indexed)
        index_project(arena, index);
    const StringList *files = map_get_string(&index->files_by_name, in_small_letters(arena, path_name(tail)));
    for (size_t i = 0; files && i < files->count; i++) {
        const char *file = files->items[i];
        if (strlen(file) >= strlen(tail) && !strcasecmp(file + strlen(file) - strlen(tail), tail) &&
            file_is_regular(file))
            PUSH(arena, matches, file);
    }
    return matches;
}

const char *project_index_find(Arena *arena, ProjectIndex *index, const char *directory, const char *spelling) {
    const char *tail = as_tail(arena, spelling), *best = NULL;
    StringList files = candidates(arena, index, tail);
    FOR_EACH (file, files)
        if (!best || closeness(directory, *file, tail) > closeness(directory, best, tail))
            best = *file;
    return best;
}

uint64_t project_index_digest(Arena *arena, ProjectIndex *index, const char *spelling) {
    StringList files = candidates(arena, index, as_tail(arena, spelling));
    uint64_t digest = 0;
    FOR_EACH (file, files)
        digest = hash_pair(digest, hash_bytes(*file, strlen(*file)));
    return digest;
}
