// Finds what there is to analyse in a module, and runs the stages of the model on it in order.
#include "analyzer/model/kernel.h"
#include "analyzer/model/select/instances.h"
#include "analyzer/model/verdict/ledger.h"

// Instantiations that add no new event to those of their template are simulated only up to this number.
enum { MOST_LIKE_INSTANCES = 3 };
// Steps of lowering and tracing for the templates and device functions in headers that the file does not use.
enum { MOST_UNUSED_STEPS = 400000 };

typedef struct Family {
    Definition definition;
    IrFunctionList instances;
    Map events_seen, shapes_seen;
    int kept;
} Family;

typedef struct Survey {
    Program *program;
    const int64_t *block, *grid;
    IrFunctionList reached; // host functions, and the device functions and lambdas that they mention
    Map is_reached, is_called, is_instantiated, is_inlined, family_of;
    Map launches; // the templates and functions that lead to a kernel
    InstanceSample sample;
    int64_t unused_steps;
    VECTOR(Family *) families;
} Survey;

static IrFunction *pattern_of(IrFunction *function) {
    while (function->pattern && function->pattern != function)
        function = function->pattern;
    return function;
}

static void flag(Survey *survey, Map *map, const IrFunction *function) {
    map_put_pointer(survey->program->arena, map, function, function);
}

static Family *family_of(Survey *survey, IrFunction *kernel) {
    Arena *arena = survey->program->arena;
    IrFunction *pattern = pattern_of(kernel);
    Family *family = map_get_pointer(&survey->family_of, pattern);
    if (!family) {
        family = NEW(arena, Family);
        family->definition.function = pattern;
        map_put_pointer(arena, &survey->family_of, pattern, family);
        PUSH(arena, survey->families, family);
    }
    return family;
}

// Returns whether the function is a kernel or leads to one.
static bool reach(Survey *survey, IrFunction *function) {
    Program *program = survey->program;
    IrFunction *pattern = pattern_of(function);
    if (!ir_may_lead_to_project(function) || map_get_pointer(&survey->is_reached, function))
        return map_get_pointer(&survey->launches, pattern);
    flag(survey, &survey->is_reached, function);
    if (function != pattern)
        flag(survey, &survey->is_instantiated, pattern);
    if (function->is_kernel) {
        Family *family = family_of(survey, function);
        PUSH(program->arena, family->instances, function);
        flag(survey, &survey->launches, pattern);
        return true;
    }
    if (!sample_takes(&survey->sample, pattern, function) && map_get_pointer(&survey->launches, pattern)) {
        flag(survey, &program->context.is_passed_over, function);
        return true;
    }
    PUSH(program->arena, survey->reached, function);
    if (!function->is_host || !ir_function_body(program->module, function))
        return false;
    for (size_t turn = 0, count = function->referenced.count; turn < count; turn++) {
        IrFunction *callee = function->referenced.items[sample_position(turn, count)];
        if (callee != function)
            flag(survey, &survey->is_called, callee);
        if (reach(survey, callee))
            flag(survey, &survey->launches, pattern);
    }
    return map_get_pointer(&survey->launches, pattern);
}

static int64_t steps_taken(const Program *program) {
    return program->module->lowering_steps + program->context.device_steps;
}

static bool is_affordable(const Survey *survey, const IrFunction *unused) {
    const IrFile *file = unused->position.file;
    return file->origin == IR_PROJECT && !file->is_vendored &&
           (!file->distance || unused->is_kernel || survey->unused_steps < MOST_UNUSED_STEPS);
}

static void charge(Survey *survey, const IrFunction *unused, int64_t steps_before) {
    if (unused->position.file->distance)
        survey->unused_steps += steps_taken(survey->program) - steps_before;
}

// A template is read as it stands only if nothing instantiates it.
static void reach_everything(Survey *survey) {
    const IrFunctionList *functions = &survey->program->module->functions;
    for (int round = 0; round < 3; round++) {
        for (size_t i = functions->count; i-- > 0;) {
            // Callers mostly follow their callees, so templates are taken from the end.
            IrFunction *function = functions->items[round == 0 ? functions->count - 1 - i : i];
            bool is_due =
                round == 0 ? !function->is_dependent || function->pattern : function->is_kernel == (round == 2);
            if (!is_due || map_get_pointer(&survey->is_instantiated, function) ||
                (round > 0 && !is_affordable(survey, function)))
                continue;
            int64_t steps = steps_taken(survey->program);
            reach(survey, function);
            if (round > 0)
                charge(survey, function, steps);
        }
    }
}

static void note_trace(Survey *survey, const Trace *trace) {
    Program *program = survey->program;
    FOR_EACH (function, trace->inlined) {
        flag(survey, &survey->is_inlined, *function);
        if (!trace->is_host)
            flag(survey, &survey->is_instantiated, pattern_of(*function));
    }
    FOR_EACH (at, trace->events) {
        Event *event = *at;
        if (event->kind != EVENT_LAUNCH || !event->function || !trace->is_host)
            continue;
        EventList *launches = map_get_pointer(&program->launches_of, event->function);
        if (!launches)
            map_put_pointer(program->arena, &program->launches_of, event->function,
                            launches = NEW(program->arena, EventList));
        PUSH(program->arena, *launches, event);
    }
}

static void trace_hosts(Survey *survey, bool takes_called) {
    Program *program = survey->program;
    FOR_EACH (at, survey->reached) {
        IrFunction *function = *at;
        if (!function->is_host || !function->body || map_get_pointer(&survey->is_inlined, function) ||
            (!takes_called && map_get_pointer(&survey->is_called, function)) ||
            !host_function_uses_cuda(&program->context, function))
            continue;
        Trace *trace = trace_build(&program->context, function, true);
        note_trace(survey, trace);
        PUSH(program->arena, program->hosts, trace);
    }
}

static void add_kernel(Survey *survey, Trace *trace, Definition *definition) {
    Program *program = survey->program;
    Kernel *kernel = NEW(trace->arena, Kernel);
    *kernel = (Kernel){trace, program, .definition = definition};
    kernel->launches =
        launches_of_kernel(trace, map_get_pointer(&program->launches_of, trace->function), survey->block, survey->grid);
    analyse_kernel(kernel);
    PUSH(program->arena, program->kernels, kernel);
    if (kernel->sync.observations.count)
        PUSH(program->arena, program->observers, kernel);
}

// Does this instantiation do anything that the family's earlier ones did not?
static bool is_worth_simulating(Survey *survey, Family *family, const Trace *trace) {
    Arena *arena = survey->program->arena;
    bool has_new_event = false;
    uint64_t shape = 0;
    FOR_EACH (at, trace->events) {
        const Event *event = *at;
        if (event->kind == EVENT_LOAD && event->space != SPACE_SHARED && event->access < ACCESS_VOLATILE)
            continue;
        uintptr_t key[] = {(uintptr_t)event->site.position.file, event->site.position.offset, event->kind,
                           event->access, event->space};
        void **slot = map_slot(arena, &family->events_seen, key, sizeof key);
        has_new_event |= !*slot;
        *slot = family;
        shape = hash_pair(shape, hash_pair(key[1], (uint64_t)event->size));
    }
    void **slot = map_slot(arena, &family->shapes_seen, &shape, sizeof shape);
    bool is_new_shape = !*slot;
    *slot = family;
    return has_new_event || family->kept + !is_new_shape < MOST_LIKE_INSTANCES;
}

static bool runs_project_code(const Trace *trace) {
    FOR_EACH (function, trace->inlined)
        if ((*function)->position.file->origin == IR_PROJECT)
            return true;
    return false;
}

static void analyse_family(Survey *survey, Family *family) {
    Program *program = survey->program;
    bool is_defined = false, has_exact_instance = false;
    FOR_EACH (instance, family->instances)
        has_exact_instance =
            has_exact_instance || (!(*instance)->is_dependent && ir_function_body(program->module, *instance));
    for (size_t i = 0; i < family->instances.count; i++) {
        IrFunction *instance = family->instances.items[sample_position(i, family->instances.count)];
        // What the compiler instantiated is exact, and a template that is read as written is only close.
        if (instance->is_dependent && has_exact_instance)
            continue;
        if ((!sample_takes(&survey->sample, family->definition.function, instance) && is_defined) ||
            !ir_function_body(program->module, instance))
            continue;
        Trace *trace = trace_build(&program->context, instance, false);
        if (!runs_project_code(trace)) {
            trace_destroy(trace);
            continue;
        }
        is_defined = true;
        note_trace(survey, trace);
        FOR_EACH (gap, trace->gaps)
            ledger_enter(program->arena, &family->definition.gaps, *gap);
        if (is_worth_simulating(survey, family, trace)) {
            add_kernel(survey, trace, &family->definition);
            family->kept++;
        } else
            trace_destroy(trace);
    }
    // An instantiation that failed to compile has no body; the template still has.
    IrFunction *pattern = (IrFunction *)family->definition.function;
    if (!is_defined && pattern->position.file->origin == IR_PROJECT && !map_get_pointer(&survey->is_reached, pattern)) {
        family->instances.count = 0;
        reach(survey, pattern);
        analyse_family(survey, family);
    } else if (is_defined)
        PUSH(program->arena, program->definitions, &family->definition);
}

static bool has_synchronization(const Trace *trace) {
    FOR_EACH (at, trace->events) {
        const Event *event = *at;
        if (event->space == SPACE_SHARED || event->access >= ACCESS_VOLATILE || event->kind == EVENT_BARRIER ||
            event->kind == EVENT_COLLECTIVE ||
            (event->loop && loop_is_invariant(event->loop, event->address) && event->kind == EVENT_LOAD))
            return true;
    }
    return false;
}

static void analyse_uncalled_functions(Survey *survey) {
    Program *program = survey->program;
    for (size_t i = survey->reached.count; i-- > 0;) {
        IrFunction *function = survey->reached.items[i];
        bool is_covered = map_get_pointer(&survey->is_inlined, function) ||
                          (function->is_dependent && map_get_pointer(&survey->is_instantiated, function));
        int64_t steps = steps_taken(program);
        if (!function->is_device || is_covered || !is_affordable(survey, function) ||
            !ir_function_body(program->module, function))
            continue;
        Trace *trace = trace_build(&program->context, function, false);
        charge(survey, function, steps);
        note_trace(survey, trace);
        if (has_synchronization(trace))
            add_kernel(survey, trace, NULL);
        else
            trace_destroy(trace);
    }
}

Program *program_build(IrModule *module, const int64_t block[3], const int64_t grid[3]) {
    Arena *arena = arena_create();
    Program *program = NEW(arena, Program);
    *program = (Program){arena, module, {module}};
    Survey survey = {program, block, grid, .sample = {arena}};
    reach_everything(&survey);
    trace_hosts(&survey, false);
    trace_hosts(&survey, true);
    for (size_t i = 0; i < survey.families.count; i++)
        analyse_family(&survey, survey.families.items[i]);
    analyse_uncalled_functions(&survey);
    relate_kernels(program);
    return program;
}

void program_destroy(Program *program) {
    FOR_EACH (kernel, program->kernels)
        trace_destroy((*kernel)->trace);
    FOR_EACH (host, program->hosts)
        trace_destroy(*host);
    FOR_EACH (spare, program->spare_traces)
        trace_destroy(*spare);
    arena_destroy(program->arena);
}
