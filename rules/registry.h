// The rules, as the command line sees them.
#pragma once

#include "analyzer/model/select/selection.h"
#include "reports/finding.h"

// Every rule, sorted by id.
RuleCatalogue rules_catalogue(Arena *arena);

typedef struct CheckSettings {
    StringList rules; // the ids to report
    Selection selection;
} CheckSettings;

// Models the module and appends its findings and the coverage of its kernels. They live in `arena`, and outlive the
// module.
void rules_check_module(Arena *arena, IrModule *module, const CheckSettings *settings, Results *results);
