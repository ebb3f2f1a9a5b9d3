#include "analyzer/base/file.h"

#include "analyzer/base/map.h"
#include "analyzer/base/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

enum { READ_BLOCK_SIZE = 64 << 10, OPEN_FOLDER_LIMIT = 16 };

bool file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool file_is_directory(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

const char *file_read_descriptor(int descriptor, Text *content) {
    char block[READ_BLOCK_SIZE];
    for (;;) {
        ssize_t size = read(descriptor, block, sizeof block);
        if (size < 0 && errno != EINTR)
            return strerror(errno);
        if (size >= 0)
            text_append_bytes(content, block, (size_t)size);
        if (size == 0)
            return NULL;
    }
}

const char *file_read(Arena *arena, const char *path, Text *content) {
    *content = (Text){.arena = arena};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return strerror(errno);
    struct stat status;
    if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode)) {
        content->capacity = (size_t)status.st_size + 1;
        content->bytes = arena_alloc(arena, content->capacity);
        ssize_t size = read(descriptor, content->bytes, content->capacity - 1);
        content->length = size > 0 ? (size_t)size : 0;
    }
    const char *error = file_read_descriptor(descriptor, content);
    close(descriptor);
    return error;
}

const char *file_write_descriptor(int descriptor, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EINTR)
            return strerror(errno);
    }
    return NULL;
}

static const char *write_and_close(int descriptor, const void *bytes, size_t size) {
    if (descriptor < 0)
        return strerror(errno);
    const char *error = file_write_descriptor(descriptor, bytes, size);
    return close(descriptor) != 0 && !error ? strerror(errno) : error;
}

// Unlike mkstemp, this lets the umask choose the mode.
static int create_beside(const char *path, char name[static PATH_MAX]) {
    int directory_length = (int)(path_name(path) - path);
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(name, PATH_MAX, "%.*s.cusynccheck-%d-%u.tmp", directory_length, path, getpid(), attempt) >=
            PATH_MAX) {
            errno = ENAMETOOLONG;
            return -1;
        }
        int descriptor = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (descriptor >= 0 || errno != EEXIST)
            return descriptor;
    }
}

const char *file_write_atomic(const char *path, const void *bytes, size_t size) {
    struct stat old;
    bool existed = stat(path, &old) == 0;
    bool is_stream = string_starts_with(path, "/dev/std") || string_starts_with(path, "/dev/fd/");
    if (existed && (is_stream || !S_ISREG(old.st_mode)))
        return write_and_close(open(path, O_WRONLY | O_APPEND | O_CLOEXEC), bytes, size);
    if (existed && access(path, W_OK) != 0)
        return strerror(errno);

    char real[PATH_MAX], temporary[PATH_MAX];
    const char *target = existed && realpath(path, real) ? real : path;
    int descriptor = create_beside(target, temporary);
    if (descriptor < 0)
        return strerror(errno);
    if (existed)
        fchmod(descriptor, old.st_mode & ALLPERMS);
    const char *error = write_and_close(descriptor, bytes, size);
    if (!error && rename(temporary, target) != 0)
        error = strerror(errno);
    if (error)
        unlink(temporary);
    return error;
}

const char *file_make_directories(const char *path) {
    char prefix[PATH_MAX];
    if (snprintf(prefix, sizeof prefix, "%s/", path) >= PATH_MAX)
        return strerror(ENAMETOOLONG);
    if (file_is_directory(path))
        return NULL;
    for (char *slash = strchr(prefix + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        int cause = mkdir(prefix, 0777) == 0 ? 0 : errno;
        if (cause && !file_is_directory(prefix))
            return strerror(cause == EEXIST ? ENOTDIR : cause);
        *slash = '/';
    }
    return NULL;
}

const char *file_temporary_directory(Arena *arena) {
    const char *parent = getenv("TMPDIR");
    char *name = arena_format(arena, "%s/cusynccheck-XXXXXX", parent && file_is_directory(parent) ? parent : "/tmp");
    return mkdtemp(name) ? path_real(arena, name) : NULL;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    (void)remove(path);
    return 0;
}

void file_remove_tree(const char *path) {
    nftw(path, remove_entry, OPEN_FOLDER_LIMIT, FTW_DEPTH | FTW_PHYS);
}

const char *file_list_directory(Arena *arena, const char *path, StringList *names) {
    DIR *directory = opendir(path);
    if (!directory)
        return strerror(errno);
    for (const struct dirent *entry = readdir(directory); entry; entry = readdir(directory))
        if (!string_equals(entry->d_name, ".") && !string_equals(entry->d_name, ".."))
            PUSH(arena, *names, arena_strdup(arena, entry->d_name));
    closedir(directory);
    string_list_sort_unique(names);
    return NULL;
}

int file_lock(const char *path) {
    int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    while (lock >= 0 && flock(lock, LOCK_EX) != 0) {
        if (errno != EINTR) {
            close(lock);
            return -1;
        }
    }
    return lock;
}

void file_unlock(int lock) {
    if (lock >= 0)
        close(lock);
}

uint64_t file_checksum(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return 0;
    off_t size = lseek(descriptor, 0, SEEK_END);
    void *bytes = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE | MAP_POPULATE, descriptor, 0) : MAP_FAILED;
    close(descriptor);
    if (bytes == MAP_FAILED)
        return 0;
    uint64_t checksum = hash_bytes(bytes, size);
    munmap(bytes, size);
    return checksum;
}
