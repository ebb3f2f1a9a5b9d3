// What the model made of one line, for `cusynccheck why`.
#pragma once

#include "analyzer/model/kernel.h"

#include <stdio.h>

// `path` is absolute, with links resolved. Prints nothing if the line is in no kernel of this program.
void print_why(const Program *program, const char *path, unsigned line, FILE *out);
