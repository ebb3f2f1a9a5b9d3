// Finds what a class puts in the place of a virtual function.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/binding.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/function.h"
#include "analyzer/frontend/lower/object.h"

static bool overrides(CXCursor method, const void *wanted) {
    CXCursor *overridden = NULL;
    unsigned count = 0;
    bool is_found = ast_identity(method) == wanted;
    clang_getOverriddenCursors(method, &overridden, &count);
    for (unsigned i = 0; i < count && !is_found; i++)
        is_found = overrides(overridden[i], wanted);
    clang_disposeOverriddenCursors(overridden);
    return is_found;
}

// A method that is read from its template overrides nothing that clang knows of, and is told by its name.
static bool seems_to_override(Lowerer *lw, CXCursor candidate, IrFunction *method) {
    return ast_is_in_template(candidate) && string_equals(ast_name(lw, candidate), method->name) &&
           ast_parameters(lw, candidate).count == ast_parameters(lw, function_info(method)->signature).count;
}

IrFunction *lower_overrider(Lowerer *lw, const IrType *type, IrFunction *method) {
    if (method->role == IR_DESTRUCTOR)
        return type->destructor;
    Cursors candidates = lower_methods(lw, type, method->name);
    FOR_EACH (candidate, candidates)
        if (overrides(*candidate, ast_identity(function_info(method)->signature)) ||
            seems_to_override(lw, *candidate, method))
            return lower_function(lw, *candidate, lower_binding_for(type_info(type)->binding, *candidate));
    return NULL;
}
