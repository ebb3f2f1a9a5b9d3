// Works out which headers a unit begins with, and groups them into layers that are each worth precompiling on top of
// the one before. Reading the layers first and then the file, unchanged, means the same as reading the file alone:
// a layer holds only headers that nothing precedes, and that do nothing when they are included again. Only the C++
// library's headers, which may come in any order, are moved ahead.
#pragma once

#include "analyzer/frontend/sources/sources.h"

typedef VECTOR(const Include *) IncludeList;

typedef struct Layer {
    IncludeList includes;
    SourceList sources; // the project files that it may read, and that no earlier layer may
    bool is_required;   // the prelude and the -include files, which the file itself does not include
    bool suits_any_target;
    size_t weight;
} Layer;

typedef VECTOR(Layer) Layers;

Layers prefix_layers(Sources *sources);
// For the rounds of recovery, which must read some of the layers again as text: the first `count` of them, and then one
// of the standard and CUDA libraries that the project's files in `files_read` include.
Layers prefix_with_libraries(Sources *sources, const Layers *layers, size_t count, const StringList *files_read);
