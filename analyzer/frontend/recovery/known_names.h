// Names that need no guessing, because a header that is at hand declares them. A missing header would have included it.
#pragma once

#include "analyzer/base/tokens.h"

// The header for a name in `scope`, which is "" or a namespace such as "std". NULL if there is none.
const char *known_name_header(const char *scope, const Token *name);
