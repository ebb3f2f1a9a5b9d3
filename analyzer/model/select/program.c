// Runs the stages of selection on a module, in order.
#include "analyzer/base/text.h"
#include "analyzer/model/select/survey.h"

bool survey_may_go_on(Survey *survey) {
    const Selection *selection = survey->selection;
    survey->is_stopped = survey->is_stopped || (selection->may_go_on && !selection->may_go_on(selection->context));
    return !survey->is_stopped;
}

EventList *survey_launches_of(Survey *survey, const IrFunction *kernel) {
    Program *program = survey->program;
    EventList *launches = map_get_pointer(&program->launches_of, kernel);
    if (!launches)
        map_put_pointer(program->arena, &program->launches_of, kernel, launches = NEW(program->arena, EventList));
    return launches;
}

void survey_note_trace(Survey *survey, const Trace *trace) {
    FOR_EACH (function, trace->inlined) {
        survey_flag(survey, &survey->is_inlined, *function);
        if (!trace->is_host)
            survey_flag(survey, &survey->is_instantiated, pattern_of(*function));
    }
    FOR_EACH (event, trace->events) {
        if ((*event)->kind == EVENT_LAUNCH && (*event)->function && trace->is_host) {
            EventList *launches = survey_launches_of(survey, (*event)->function);
            PUSH(survey->program->arena, *launches, *event);
        }
    }
}

// Functions that nothing calls go first, and take in the others as far as their budgets allow.
void trace_hosts(Survey *survey) {
    Program *program = survey->program;
    for (int takes_called = 0; takes_called < 2; takes_called++) {
        FOR_EACH (at, survey->reached) {
            IrFunction *function = *at;
            if (!function->is_host || !function->body || map_get_pointer(&survey->is_inlined, function) ||
                (!takes_called && map_get_pointer(&survey->is_called, function)) ||
                !host_function_uses_cuda(&program->context, function) || !survey_may_go_on(survey))
                continue;
            Trace *trace = trace_build(&program->context, function, true);
            survey_note_trace(survey, trace);
            PUSH(program->arena, program->hosts, trace);
        }
    }
}

const Kernel *survey_add_kernel(Survey *survey, Trace *trace, LaunchList launches, Definition *definition) {
    Program *program = survey->program;
    Kernel *kernel = NEW(trace->arena, Kernel);
    *kernel = (Kernel){trace, program, launches, .definition = definition};
    analyse_kernel(kernel);
    PUSH(program->arena, program->kernels, kernel);
    return kernel;
}

bool survey_selects(const Survey *survey, IrPosition position) {
    const Selection *selection = survey->selection;
    FOR_EACH (place, selection->only)
        if (place->line == (int)position.line && string_equals(place->path, position.file->path))
            return true;
    return !selection->only.count;
}

static void select_lost_kernels(const Survey *survey) {
    IrModule *module = survey->program->module;
    const Selection *selection = survey->selection;
    size_t kept = 0;
    FOR_EACH (lost, module->lost_kernels) {
        if (!survey_selects(survey, lost->position))
            continue;
        if (lost->target && selection->defers)
            selection->defers(selection->context, (KernelPlace){lost->position.file->path, (int)lost->position.line},
                              lost->target);
        module->lost_kernels.items[kept++] = *lost;
    }
    module->lost_kernels.count = kept;
}

Program *program_build(IrModule *module, const Selection *selection) {
    Arena *arena = arena_create();
    Program *program = NEW(arena, Program);
    *program = (Program){arena, module, {module}, selection->memo};
    Survey survey = {program, selection, .sample = {arena}, .spare_steps = selection->spare_steps};
    select_lost_kernels(&survey);
    reach_everything(&survey);
    trace_hosts(&survey);
    add_launches_of_other_files(&survey);
    add_functor_kernels(&survey);
    FOR_EACH (family, survey.families)
        if (survey_selects(&survey, (*family)->definition.function->position))
            analyse_family(&survey, *family);
    if (!selection->only.count)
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
