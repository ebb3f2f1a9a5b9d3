// Which of a unit's code is the project's own, and which of that is read though nothing calls it.
#pragma once

#include "analyzer/frontend/lower/lowerer.h"

void lower_place_file(Lowerer *lw, IrFile *file); // sets is_vendored and distance
bool lower_is_root(Lowerer *lw, CXCursor function);
void lower_limit_roots(Lowerer *lw, Cursors *roots);
bool lower_is_given_project_type(Lowerer *lw, CXCursor instance);
