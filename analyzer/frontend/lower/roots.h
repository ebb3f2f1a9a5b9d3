// Which function definitions the module lists.
#pragma once

#include "analyzer/frontend/lower/lowerer.h"

bool lower_is_root(Lowerer *lw, CXCursor function);
