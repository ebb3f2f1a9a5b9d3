#include "analyzer/ir/surroundings.h"

const IrStmt *ir_function_body(IrModule *module, IrFunction *function) {
    if (function->is_lowered)
        return function->body;
    function->is_lowered = true;
    module = function->module ? function->module : module;
    module->lower(module, function);
    if (!function->body && function->module && module->surroundings)
        module->surroundings->link(module->surroundings, function);
    return function->body;
}
