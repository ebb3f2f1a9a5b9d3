// The table behind host_api.h. Private to this folder.
#pragma once

#include "analyzer/model/knowledge/host_api.h"

typedef struct ApiRow {
    // Shell patterns for the qualified name, separated by spaces. `std::` and suffixes such as `_v2` are left out.
    const char *names;
    Effect effect;
    // A word for each parameter: a member of Api, `in`, `out`, or `-` for one that does not matter. The words after
    // `...` are the last parameters.
    const char *parameters;
    Memory memory;
    Direction direction;
    int element_size;
} ApiRow;

// The first row that matches counts. The last has no names.
extern const ApiRow host_api_rows[];
