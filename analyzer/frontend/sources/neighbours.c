// Works outwards from the file's folder to the project's root, in sorted order and up to a limit, so that the answer
// depends on the tree alone and not on which files a run was given.
#include "analyzer/frontend/sources/neighbours.h"

#include "analyzer/base/file.h"
#include "analyzer/base/path.h"
#include "analyzer/base/source_text.h"
#include "analyzer/frontend/sources/project_index.h"

#include <ctype.h>
#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_BYTES = 8 << 20, LARGEST_FILE = 2 << 20, MOST_FOLDERS = 2000 };

typedef struct Neighbour {
    const char *path;
    size_t size;
    uint64_t stamp;
    SourceText text; // read when first needed
} Neighbour;

typedef VECTOR(Neighbour *) NeighbourList;

typedef struct Folder {
    NeighbourList files;
    StringList folders;
} Folder;

static bool is_source(const char *name) {
    static const char *const suffixes[] = {".cu", ".cuh", ".cpp", ".cc", ".cxx", ".c", ".h", ".hpp"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (string_ends_with(name, suffixes[i]))
            return true;
    return false;
}

static int may_hold_source(const struct dirent *entry) {
    return entry->d_name[0] != '.' && (entry->d_type != DT_REG || is_source(entry->d_name));
}

static void add_entry(Neighbours *neighbours, Folder *folder, const char *directory, const struct dirent *entry) {
    const char *path = path_join(neighbours->arena, directory, entry->d_name);
    struct stat status;
    if (lstat(path, &status) != 0)
        return;
    if (S_ISDIR(status.st_mode) && !holds_installed_software(path))
        PUSH(neighbours->arena, folder->folders, path);
    if (!S_ISREG(status.st_mode) || !is_source(path) || status.st_size > LARGEST_FILE)
        return;
    const uint64_t facts[] = {status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
                              hash_bytes(path, strlen(path))};
    Neighbour *file = arena_copy(neighbours->arena, &(Neighbour){path, status.st_size, hash_bytes(facts, sizeof facts)},
                                 sizeof *file);
    map_put_string(neighbours->arena, &neighbours->files, path, file);
    PUSH(neighbours->arena, folder->files, file);
}

static const Folder *listing_of(Neighbours *neighbours, const char *directory) {
    Folder *folder = map_get_string(&neighbours->folders, directory);
    if (folder)
        return folder;
    map_put_string(neighbours->arena, &neighbours->folders, directory, folder = NEW(neighbours->arena, Folder));
    struct dirent **entries = NULL;
    for (int i = 0, count = scandir(directory, &entries, may_hold_source, alphasort); i < count; i++) {
        add_entry(neighbours, folder, directory, entries[i]);
        free(entries[i]);
    }
    free((void *)entries);
    return folder;
}

static const NeighbourList *neighbourhood_of(Neighbours *neighbours, const char *path) {
    Arena *arena = neighbours->arena;
    const char *home = path_directory(arena, path), *top = home;
    NeighbourList *files = map_get_string(&neighbours->neighbourhoods, home);
    if (files)
        return files;
    map_put_string(arena, &neighbours->neighbourhoods, home, files = NEW(arena, NeighbourList));
    StringList queue = {0};
    PUSH(arena, queue, top);
    const char *below = NULL; // the folder under `top` that is done
    for (size_t next = 0, bytes = 0; next < queue.count && next < MOST_FOLDERS && bytes < MOST_BYTES; next++) {
        const Folder *folder = listing_of(neighbours, queue.items[next]);
        FOR_EACH (file, folder->files) {
            bytes += (*file)->size;
            PUSH(arena, *files, *file);
        }
        // A file outside the project has only its own folder.
        if (!neighbours->root || !path_is_under(neighbours->root, home))
            break;
        FOR_EACH (inner, folder->folders)
            if (!string_equals(*inner, below))
                PUSH(arena, queue, *inner);
        if (next + 1 == queue.count && !string_equals(top, neighbours->root)) {
            below = top;
            top = path_directory(arena, top);
            PUSH(arena, queue, top);
        }
    }
    return files;
}

static const SourceText *text_of(Neighbours *neighbours, Neighbour *file) {
    if (!file->text.bytes && source_text_read(neighbours->arena, file->path, &file->text))
        file->text = (SourceText){"", 0};
    return &file->text;
}

const char *neighbour_text(Neighbours *neighbours, const char *path) {
    return text_of(neighbours, map_get_string(&neighbours->files, path))->bytes;
}

static bool is_in_word(char character) {
    return isalnum((unsigned char)character) || character == '_';
}

static bool holds_word(const char *text, const char *word) {
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !is_in_word(at[-1])) && !is_in_word(at[strlen(word)]))
            return true;
    return false;
}

StringList neighbours_naming(Neighbours *neighbours, const char *path, const char *word) {
    StringList paths = {0};
    const NeighbourList *files = neighbourhood_of(neighbours, path);
    FOR_EACH (file, *files)
        if (!string_equals((*file)->path, path) && holds_word(text_of(neighbours, *file)->bytes, word))
            PUSH(neighbours->arena, paths, (*file)->path);
    return paths;
}

int neighbours_closeness(const char *first, const char *second) {
    int shared = 0;
    for (size_t i = 0; first[i] && first[i] == second[i]; i++)
        shared += first[i] == '/';
    return shared;
}

uint64_t neighbours_stamp(Neighbours *neighbours, const char *path) {
    uint64_t stamp = 0;
    const NeighbourList *files = neighbourhood_of(neighbours, path);
    FOR_EACH (file, *files)
        stamp = hash_pair(stamp, (*file)->stamp);
    return stamp;
}

uint64_t neighbours_digest(Neighbours *neighbours, const char *path, const StringList *words) {
    uint64_t digest = 0;
    FOR_EACH (word, *words) {
        StringList paths = neighbours_naming(neighbours, path, *word);
        FOR_EACH (other, paths) {
            const char *text = neighbour_text(neighbours, *other);
            digest = hash_pair(hash_pair(digest, hash_bytes(*other, strlen(*other))), hash_bytes(text, strlen(text)));
        }
    }
    return digest;
}
