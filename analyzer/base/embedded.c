#include "analyzer/base/embedded.h"

#include <stdlib.h>
#include <string.h>

static int compare_with_path(const void *path, const void *file) {
    return strcmp(path, ((const EmbeddedFile *)file)->path);
}

const EmbeddedFile *embedded_file(const char *path) {
    return bsearch(path, embedded_files, embedded_file_count, sizeof *embedded_files, compare_with_path);
}
