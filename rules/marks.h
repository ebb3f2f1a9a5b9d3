// Makes the marks of a finding (reports/finding.h) from the source text of its sites.
#pragma once

#include "rules/rule.h"

// Adds a mark for one site, or for an ordered pair, unless the finding has it. `kind` tells apart marks of the same
// sites. `root` is the call from which the sites are described: the kernel's, unless its callers do not matter.
void add_mark(Reporter *reporter, Finding *finding, Severity severity, const char *kind, const Frame *root,
              const Site *sites, size_t site_count);

// Whether the position is the use of a macro, where all the code of the macro's body stands.
bool is_macro_use(Reporter *reporter, IrPosition position);

bool body_holds(Reporter *reporter, const IrFunction *function, IrPosition position);
Place place_of(Reporter *reporter, IrPosition position, const char *note);
