// Which functions of included headers are worth reading even if nothing calls them. Every file that includes a large
// common header would otherwise pay for all of it.
#include "analyzer/frontend/lower/roots.h"
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/source.h"

#include <string.h>

static bool mentions(const char *text, size_t length, const char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (memmem(text, length, words[i], strlen(words[i])))
            return true;
    return false;
}

static bool has_kernels_or_launches(Lowerer *lw, const IrFile *file) {
    static const char *const signs[] = {"__global__", "<<<"};
    bool *known = map_get_pointer(&lw->unit->has_kernels, file);
    if (!known) {
        known = NEW(lw->arena, bool);
        *known = mentions(file->text, file->text_length, signs, COUNT_OF(signs));
        map_put_pointer(lw->arena, &lw->unit->has_kernels, file, known);
    }
    return *known;
}

bool lower_is_root(Lowerer *lw, CXCursor function) {
    // Without their first letters, where those come in either case.
    static const char *const signs[] = {"shared", "tomic", "volatile", "ync",   "ence", "asm",
                                        "while",  "ock(",  "arrier",   "aunch", "shfl"};
    IrPosition extent = ast_position(lw, function);
    const IrFile *file = extent.file;
    if (!file->text || extent.end_offset > file->text_length || string_equals(file->path, lw->unit->main_path) ||
        has_kernels_or_launches(lw, file) ||
        mentions(file->text + extent.offset, extent.end_offset - extent.offset, signs, COUNT_OF(signs)))
        return true;
    // A macro may spell the qualifier.
    return clang_getCursorResultType(function).kind == CXType_Void &&
           ast_exists(ast_child_of_kind(function, CXCursor_CUDAGlobalAttr));
}
