// Device functions that no kernel in sight calls are checked for what holds whoever calls them.
#include "analyzer/model/select/survey.h"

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

void analyse_uncalled_functions(Survey *survey) {
    Program *program = survey->program;
    const Selection *selection = survey->selection;
    for (size_t i = survey->reached.count; i-- > 0;) {
        IrFunction *function = survey->reached.items[i];
        bool is_covered = map_get_pointer(&survey->is_inlined, function) ||
                          (function->is_dependent && map_get_pointer(&survey->is_instantiated, function));
        int64_t steps = survey_steps(survey);
        if (!function->is_device || is_covered || !survey_affords(survey, function) || !survey_may_go_on(survey) ||
            !ir_function_body(program->module, function))
            continue;
        Trace *trace = trace_build(&program->context, function, false);
        survey_charge(survey, function, steps);
        survey_note_trace(survey, trace);
        if (has_synchronization(trace))
            survey_add_kernel(survey, trace, launches_of_kernel(trace, NULL, selection->block, selection->grid), NULL);
        else
            trace_destroy(trace);
    }
}
