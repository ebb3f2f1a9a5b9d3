// Answers the model's questions about other files and other targets.
#pragma once

#include "analyzer/frontend/frontend.h"
#include "analyzer/frontend/parse/other_targets.h"
#include "analyzer/frontend/sources/neighbours.h"

typedef struct Linker Linker;

// Sets the module's surroundings. The files that they go on to read are added to the report.
Linker *linker_create(Arena *arena, const ParseRequest *request, IrModule *module, OtherTargets *targets,
                      Neighbours *neighbours, ParseReport *report);
// Comes after the last question, and adds what the cache needs to tell whether the answers still hold.
void linker_finish_report(Linker *linker);
// Closes the other files' units.
void linker_close(Linker *linker);
