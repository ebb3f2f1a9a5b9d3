#include "analyzer/frontend/lower/symbol.h"

#include "analyzer/frontend/lower/entities.h"

const char *lower_symbol(Arena *arena, IrFunction *function) {
    CXString name = clang_getCursorUSR(function_info(function)->signature);
    const char *copy = arena_strdup(arena, clang_getCString(name));
    clang_disposeString(name);
    return copy;
}

bool lower_is_external(IrFunction *function) {
    return function->module && function->position.file->origin == IR_PROJECT && !function->is_unresolved &&
           function->role != IR_LAMBDA &&
           clang_getCursorLinkage(function_info(function)->signature) == CXLinkage_External;
}
