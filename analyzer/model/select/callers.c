// Takes a launch's shape and arguments from other files, where the function that launches only passes on its own:
//
//     void blur(dim3 grid, dim3 block, float *image) { blur_kernel<<<grid, block>>>(image); }
//
// The functions that call `blur` are traced, and then their callers, for as long as something is still passed on.
// test_across_files.py has the tests.
#include "analyzer/base/text.h"
#include "analyzer/ir/surroundings.h"
#include "analyzer/model/select/survey.h"

enum { MOST_LEVELS = 3 };

typedef struct Search {
    Survey *survey;
    Arena *arena;
    IrSurroundings *surroundings;
    Map is_indexed;            // modules and functions
    Map callers_by_name;       // from a bare name to a CallList
    Map traces;                // by function
    Map is_added, is_replaced; // launch events
} Search;

typedef struct CallSite {
    IrFunction *caller, *callee;
} CallSite;

typedef VECTOR(CallSite) CallList;

// A function whose callers are wanted, with its launches. For a kernel that nothing in sight launches, there are none.
typedef struct Lead {
    IrFunction *function;
    EventList launches;
} Lead;

typedef VECTOR(Lead) LeadList;

static void index_function(Search *search, IrFunction *function);

// What a lambda calls counts as called by the function around it, which gives the captures their values.
static void index_calls(Search *search, IrFunction *caller, const IrFunction *part) {
    FOR_EACH (at, part->referenced) {
        IrFunction *callee = *at;
        if (callee->position.file->origin != IR_PROJECT)
            continue;
        if (callee->role == IR_LAMBDA && !map_get_pointer(&search->is_indexed, callee)) {
            survey_flag(search->survey, &search->is_indexed, callee);
            if (ir_function_body(callee->module, callee))
                index_calls(search, caller, callee);
            continue;
        }
        CallList *calls = map_get_string(&search->callers_by_name, callee->name);
        if (!calls)
            map_put_string(search->arena, &search->callers_by_name, callee->name, calls = NEW(search->arena, CallList));
        PUSH(search->arena, *calls, (CallSite){caller, callee});
        index_function(search, callee);
    }
}

static void index_function(Search *search, IrFunction *function) {
    if (!function->is_host || function->position.file->distance || map_get_pointer(&search->is_indexed, function))
        return;
    survey_flag(search->survey, &search->is_indexed, function);
    if (function->pattern)
        survey_flag(search->survey, &search->is_indexed, pattern_of(function));
    if (ir_function_body(function->module, function) && !function->definition)
        index_calls(search, function, function);
}

// Templates come last, and are read as written only if nothing instantiates them.
static void index_module(Search *search, IrModule *module) {
    if (map_get_pointer(&search->is_indexed, module))
        return;
    survey_flag(search->survey, &search->is_indexed, module);
    for (int takes_templates = 0; takes_templates < 2; takes_templates++)
        FOR_EACH (function, module->functions)
            if (takes_templates || !(*function)->is_dependent)
                index_function(search, *function);
}

// The kernel of this file that the event launches, or NULL.
static IrFunction *own_kernel(const Search *search, const Event *event) {
    IrFunction *kernel = event->kind == EVENT_LAUNCH ? event->function : NULL;
    if (kernel && kernel->module != search->survey->program->module && ir_function_body(kernel->module, kernel))
        kernel = kernel->definition;
    return kernel && kernel->module == search->survey->program->module ? kernel : NULL;
}

static bool is_parameter(const IrFunction *function, const Term *input) {
    FOR_EACH (parameter, function->parameters)
        if (input && input->kind == TERM_INPUT && input->source == *parameter)
            return true;
    return false;
}

// One pointer says nothing, but two may be the same.
static bool passes_on(Search *search, const Trace *host, const Event *launch) {
    int pointers = 0;
    for (size_t i = IR_LAUNCH_GRID; i < launch->arguments.count; i++) {
        Term *given = launch->arguments.items[i];
        if (i == IR_LAUNCH_STREAM || given->shape.form == FORM_FLOAT)
            continue;
        pointers += is_parameter(host->function, given->base);
        TermList inputs = given->base ? (TermList){0} : term_collect(search->arena, given, TERM_INPUT);
        FOR_EACH (input, inputs)
            if ((*input)->shape.form != FORM_POINTER && is_parameter(host->function, *input))
                return true;
    }
    return pointers > 1;
}

static void add_lead(Search *search, const Trace *host, const EventList *launches, LeadList *leads) {
    Lead lead = {host->function};
    FOR_EACH (launch, *launches)
        if (own_kernel(search, *launch) && survey_selects(search->survey, own_kernel(search, *launch)->position) &&
            passes_on(search, host, *launch))
            PUSH(search->arena, lead.launches, *launch);
    if (lead.launches.count)
        PUSH(search->arena, *leads, lead);
}

static bool is_same(const Search *search, IrFunction *first, IrFunction *second) {
    return first == second || (string_equals(first->name, second->name) &&
                               search->surroundings->are_same(search->surroundings, first, second));
}

static bool comes_through(const Search *search, const Event *launch, IrFunction *function) {
    if (function->is_kernel)
        return own_kernel(search, launch) == function;
    for (const Frame *frame = launch->site.frame; frame; frame = frame->caller)
        if (is_same(search, frame->function, function))
            return true;
    return false;
}

static const Trace *trace_of(Search *search, IrFunction *caller) {
    Program *program = search->survey->program;
    Trace *trace = map_get_pointer(&search->traces, caller);
    if (!trace) {
        trace = trace_build(&program->context, caller, true);
        map_put_pointer(search->arena, &search->traces, caller, trace);
        PUSH(search->arena, program->spare_traces, trace);
    }
    return trace;
}

// Adds the launches that the caller makes through the lead. Returns whether they are all that it can make.
static bool take_launches(Search *search, const Lead *lead, IrFunction *caller, Map *is_launched, LeadList *next) {
    const Trace *trace = trace_of(search, caller);
    EventList added = {0};
    bool launches_any = false;
    FOR_EACH (event, trace->events) {
        IrFunction *kernel = own_kernel(search, *event);
        if (!kernel || !comes_through(search, *event, lead->function))
            continue;
        launches_any = true;
        survey_flag(search->survey, is_launched, kernel);
        if (map_get_pointer(&search->is_added, *event))
            continue;
        survey_flag(search->survey, &search->is_added, *event);
        PUSH(search->arena, added, *event);
        EventList *launches = survey_launches_of(search->survey, kernel);
        PUSH(search->arena, *launches, *event);
    }
    add_lead(search, trace, &added, next);
    FOR_EACH (gap, trace->gaps)
        if (gap->cause == CAUSE_TOO_LARGE)
            return false;
    return launches_any;
}

// The lead's own launches give way to those of its callers, unless it may have callers that were not followed.
static void follow(Search *search, const Lead *lead, LeadList *next) {
    bool is_complete = true;
    IrModuleList modules = search->surroundings->callers(search->surroundings, lead->function, &is_complete);
    FOR_EACH (module, modules)
        index_module(search, *module);
    const CallList *calls = map_get_string(&search->callers_by_name, lead->function->name);
    Map is_launched = {0};
    for (size_t i = 0; calls && i < calls->count; i++)
        if (is_same(search, calls->items[i].callee, lead->function))
            is_complete &= take_launches(search, lead, calls->items[i].caller, &is_launched, next);
    FOR_EACH (launch, lead->launches)
        if (is_complete && map_get_pointer(&is_launched, own_kernel(search, *launch)))
            survey_flag(search->survey, &search->is_replaced, *launch);
}

static void drop_replaced(const Search *search, EventList *launches) {
    size_t kept = 0;
    FOR_EACH (launch, *launches)
        if (!map_get_pointer(&search->is_replaced, *launch))
            launches->items[kept++] = *launch;
    launches->count = kept;
}

void add_launches_of_other_files(Survey *survey) {
    Program *program = survey->program;
    Search search = {survey, program->arena, program->module->surroundings};
    LeadList leads = {0};
    FOR_EACH (host, program->hosts)
        add_lead(&search, *host, &(*host)->events, &leads);
    FOR_EACH (family, survey->families)
        FOR_EACH (kernel, (*family)->instances)
            if (!(*kernel)->is_dependent && survey_selects(survey, (*kernel)->position) &&
                !map_get_pointer(&program->launches_of, *kernel))
                PUSH(search.arena, leads, (Lead){*kernel});
    for (int level = 0; level < MOST_LEVELS; level++) {
        LeadList next = {0};
        for (size_t i = 0; i < leads.count && survey_may_go_on(survey); i++)
            follow(&search, &leads.items[i], &next);
        leads = next;
    }
    for (size_t i = 0; search.is_replaced.count && i < survey->families.count; i++)
        FOR_EACH (kernel, survey->families.items[i]->instances)
            drop_replaced(&search, survey_launches_of(survey, *kernel));
}
