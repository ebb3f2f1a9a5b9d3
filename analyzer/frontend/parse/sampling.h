// Keeps clang from instantiating more of a kernel template than could be analysed.
#pragma once

#include "analyzer/frontend/sources/sources.h"

// Wraps the body of each of the project's kernel templates in the test of headers/implicit/sampling.h.
void sample_kernel_templates(Sources *sources);
