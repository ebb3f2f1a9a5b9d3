// A function as the linker sees it.
#pragma once

#include "analyzer/ir/ir.h"

// The same in every unit for the same function, and different for overloads and instantiations.
const char *lower_symbol(Arena *arena, IrFunction *function);
// Whether it is the project's, and can be named from another unit.
bool lower_is_external(IrFunction *function);
