// Follows the references of host code, to find the kernels and the instantiations of them that a module uses.
#include "analyzer/model/select/survey.h"

// Steps of lowering and tracing for the templates and device functions in headers that the file does not use.
enum { MOST_UNUSED_STEPS = 400000 };

Family *family_of(Survey *survey, IrFunction *kernel) {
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

static void leads_to(Survey *survey, const IrFunction *pattern, Family *family) {
    Arena *arena = survey->program->arena;
    const void *pair[] = {pattern, family};
    void **is_listed = map_slot(arena, &survey->families_behind, (const void *)pair, sizeof pair);
    if (*is_listed)
        return;
    *is_listed = family;
    FamilyList *families = map_get_pointer(&survey->families_behind, pattern);
    if (!families)
        map_put_pointer(arena, &survey->families_behind, pattern, families = NEW(arena, FamilyList));
    PUSH(arena, *families, family);
}

static void pass_over(Survey *survey, IrFunction *function, const FamilyList *families) {
    survey_flag(survey, &survey->program->context.is_passed_over, function);
    FOR_EACH (family, *families)
        if (!(*family)->passed_over.cause)
            (*family)->passed_over = (Gap){
                CAUSE_INSTANCES_LEFT, function->position,
                arena_format(survey->program->arena, "'%s' has too many instantiations to read all", function->name)};
}

static void reach(Survey *survey, IrFunction *function) {
    Program *program = survey->program;
    IrFunction *pattern = pattern_of(function);
    if (!ir_may_lead_to_project(function) || map_get_pointer(&survey->is_reached, function))
        return;
    survey_flag(survey, &survey->is_reached, function);
    if (function != pattern)
        survey_flag(survey, &survey->is_instantiated, pattern);
    if (function->is_kernel) {
        Family *family = family_of(survey, function);
        PUSH(program->arena, family->instances, function);
        leads_to(survey, pattern, family);
        return;
    }
    const FamilyList *known = map_get_pointer(&survey->families_behind, pattern);
    bool is_beyond_sample = !sample_takes(&survey->sample, pattern, function) && known;
    // Most of the spare steps are kept for the kernels that these instantiations lead to.
    if (is_beyond_sample && survey->spare_steps < survey->selection->spare_steps / 10 * 9) {
        pass_over(survey, function, known);
        return;
    }
    PUSH(program->arena, survey->reached, function);
    int64_t steps = survey_steps(survey);
    if (!function->is_host || function->only_computes || !ir_function_body(program->module, function))
        return;
    // Its trace will take several times what lowering has.
    survey->spare_steps -= is_beyond_sample ? 4 * (survey_steps(survey) - steps) : 0;
    for (size_t turn = 0, count = function->referenced.count; turn < count; turn++) {
        IrFunction *callee = function->referenced.items[sample_position(turn, count)];
        if (callee != function)
            survey_flag(survey, &survey->is_called, callee);
        reach(survey, callee);
        const FamilyList *behind = map_get_pointer(&survey->families_behind, pattern_of(callee));
        for (size_t i = 0; behind && i < behind->count; i++)
            leads_to(survey, pattern, behind->items[i]);
    }
}

bool survey_affords(const Survey *survey, const IrFunction *unused) {
    const IrFile *file = unused->position.file;
    return file->origin == IR_PROJECT && !file->is_vendored &&
           (!file->distance || unused->is_kernel || survey->unused_steps < MOST_UNUSED_STEPS);
}

void survey_charge(Survey *survey, const IrFunction *unused, int64_t steps_before) {
    if (unused->position.file->distance)
        survey->unused_steps += survey_steps(survey) - steps_before;
}

// Then no header's unused template matters, since it could not launch them.
static bool selects_only_own_kernels(const Survey *survey) {
    FOR_EACH (function, survey->program->module->functions)
        if ((*function)->position.file->distance && survey_selects(survey, (*function)->position))
            return false;
    return true;
}

// A template is read as it stands only if nothing instantiates it.
void reach_everything(Survey *survey) {
    const IrFunctionList *functions = &survey->program->module->functions;
    bool skips_headers = selects_only_own_kernels(survey);
    size_t used_families = 0;
    for (int round = 0; round < 3; round++) {
        for (size_t i = functions->count; i-- > 0;) {
            // Callers mostly follow their callees, so templates are taken from the end.
            IrFunction *function = functions->items[round == 0 ? functions->count - 1 - i : i];
            bool is_due =
                round == 0 ? !function->is_dependent || function->pattern : function->is_kernel == (round == 2);
            if (!is_due || map_get_pointer(&survey->is_instantiated, function) ||
                (round > 0 &&
                 (!survey_affords(survey, function) || (skips_headers && function->position.file->distance))))
                continue;
            int64_t steps = survey_steps(survey);
            reach(survey, function);
            if (round > 0)
                survey_charge(survey, function, steps);
        }
        used_families = round == 0 ? survey->families.count : used_families;
    }
    for (size_t i = used_families; i < survey->families.count; i++) {
        Definition *definition = &survey->families.items[i]->definition;
        definition->is_unused = definition->function->position.file->distance;
    }
}
