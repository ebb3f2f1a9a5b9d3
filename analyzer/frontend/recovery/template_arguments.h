// Chooses among a kernel template's candidate arguments.
#pragma once

#include "analyzer/frontend/recovery/template_parameters.h"

// Lists of arguments, such as "float, 128, false": the likeliest that meets the kernel's assertions, and then one with
// its switches turned the other way, where the assertions allow any to be.
StringList template_arguments(Arena *arena, const Declaration *kernel, const TemplateParameters *parameters);
