// What the stages of selection share while they go through a module.
#pragma once

#include "analyzer/model/kernel.h"
#include "analyzer/model/select/instances.h"

// A __global__ definition and the instantiations of it that the code uses.
typedef struct Family {
    Definition definition;
    IrFunctionList instances;
    Gap passed_over;         // of a launching template whose other instantiations were not read
    bool is_functor;         // it stands for a lambda or functor that a library runs
    bool is_launcher_unseen; // and nothing is known of that library
} Family;

typedef VECTOR(Family *) FamilyList;

typedef struct Survey {
    Program *program;
    const Selection *selection;
    IrFunctionList reached; // host functions, and the device functions and lambdas that they mention
    Map is_reached, is_called, is_instantiated, is_inlined, family_of;
    Map families_behind; // from a host function or template to the FamilyList of the kernels that it leads to
    FamilyList families;
    InstanceSample sample;
    int64_t unused_steps; // taken for code in headers that the file does not use
    int64_t spare_steps;  // what is left of the selection's
    bool is_stopped;
} Survey;

// The stages, in order.
void reach_everything(Survey *survey);
void trace_hosts(Survey *survey);
void add_launches_of_other_files(Survey *survey);
void add_functor_kernels(Survey *survey);
void analyse_family(Survey *survey, Family *family);
void analyse_uncalled_functions(Survey *survey);

// reach.c
Family *family_of(Survey *survey, IrFunction *kernel);
// Whether to read a function that nothing in the file uses; `survey_charge` then counts what that took.
bool survey_affords(const Survey *survey, const IrFunction *unused);
void survey_charge(Survey *survey, const IrFunction *unused, int64_t steps_before);

// program.c
// Whether the kernel that is defined there is to be analysed.
bool survey_selects(const Survey *survey, IrPosition position);
bool survey_may_go_on(Survey *survey);
// Records what the trace inlines, and for a host trace what it launches.
void survey_note_trace(Survey *survey, const Trace *trace);
EventList *survey_launches_of(Survey *survey, const IrFunction *kernel);
const Kernel *survey_add_kernel(Survey *survey, Trace *trace, LaunchList launches, Definition *definition);

static inline void survey_flag(Survey *survey, Map *map, const void *key) {
    map_put_pointer(survey->program->arena, map, key, key);
}

static inline int64_t survey_steps(const Survey *survey) {
    return survey->program->module->lowering_steps + survey->program->context.device_steps;
}
