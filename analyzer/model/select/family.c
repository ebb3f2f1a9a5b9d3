// Analyses the instantiations of one kernel. Each is traced, and is run under each of its launches unless an earlier
// one had the same fingerprint under the same launch. A sample is always run. The rest are too, unless the sample shows
// that the spare steps would not last: the kernel is partial then whatever is done, so nothing more is spent on it.
#include "analyzer/ir/surroundings.h"
#include "analyzer/model/select/fingerprint.h"
#include "analyzer/model/select/survey.h"
#include "analyzer/model/verdict/ledger.h"

// The sample: this many instantiations besides those with a new event, each under this many launches.
enum { SAMPLED_INSTANCES = 3, SAMPLED_LAUNCHES = 6 };
// A step of lowering or tracing takes about as long as this much of the machine's work.
enum { WORK_PER_STEP = 50 };
enum { MOST_UNUSED_NODES = 4000 };

// An instantiation's trace, and the launches under which it has yet to be run.
typedef struct Job {
    Trace *trace;
    LaunchList launches;
} Job;

typedef struct Study {
    Survey *survey;
    Family *family;
    int64_t spare_steps;
    Map events_seen, runs_seen;
    IrFunctionList idle_code;                     // what the instantiations inline, while none has done anything
    VECTOR(Job) jobs;                             // beyond the sample
    int64_t runs_waiting;                         // in those jobs
    int64_t traces, trace_steps, runs, run_steps; // so far, to judge the rest by
    int instances_run, instances_left, launches_left;
    bool is_defined, does_work;
    bool is_deferred; // to another target, or to another file
} Study;

static void enter(Study *study, Gap gap) {
    ledger_enter(study->survey->program->arena, &study->family->definition.gaps, gap);
}

static bool is_first_sight(Arena *arena, Map *seen, const void *key, size_t size) {
    void **slot = map_slot(arena, seen, key, size);
    bool is_first = !*slot;
    *slot = seen;
    return is_first;
}

static bool has_new_event(Study *study, const Trace *trace) {
    bool has_new = false;
    FOR_EACH (at, trace->events) {
        const Event *event = *at;
        uintptr_t key[] = {(uintptr_t)event->site.position.file, event->site.position.offset, event->kind,
                           event->access, event->space};
        if (event->kind != EVENT_LOAD || event->space == SPACE_SHARED || event->access >= ACCESS_VOLATILE)
            has_new |= is_first_sight(study->survey->program->arena, &study->events_seen, key, sizeof key);
    }
    return has_new;
}

// Those under which no trace like this one has been run, or is waiting to be.
static LaunchList new_launches(Study *study, Trace *trace) {
    Survey *survey = study->survey;
    const EventList *events = map_get_pointer(&survey->program->launches_of, trace->function);
    LaunchList all = launches_of_kernel(trace, events, survey->selection->block, survey->selection->grid), unseen = {0};
    Fingerprint fingerprint = fingerprint_of_trace(trace, &all);
    FOR_EACH (launch, all) {
        uint64_t run = fingerprint_of_run(trace, &fingerprint, launch);
        launch->is_launcher_unseen = study->family->is_launcher_unseen;
        if (is_first_sight(survey->program->arena, &study->runs_seen, &run, sizeof run))
            PUSH(trace->arena, unseen, *launch);
    }
    return unseen;
}

static bool can_afford(const Study *study, int64_t count, int64_t steps_so_far, int64_t count_so_far) {
    return count * (count_so_far ? steps_so_far / count_so_far : 0) <= study->spare_steps;
}

static bool can_afford_waiting_runs(const Study *study) {
    return can_afford(study, study->runs_waiting, study->run_steps, study->runs);
}

static void put_off(Study *study, Job job) {
    PUSH(study->survey->program->arena, study->jobs, job);
    study->runs_waiting += (int64_t)job.launches.count;
}

// Returns the steps that it took.
static int64_t run_job(Study *study, Job job) {
    int64_t steps = survey_add_kernel(study->survey, job.trace, job.launches, &study->family->definition)->seen.work /
                    WORK_PER_STEP;
    study->instances_run++;
    study->runs += (int64_t)job.launches.count;
    study->run_steps += steps;
    return steps;
}

// The launches beyond the sample wait, with a trace of their own.
static void run_sample(Study *study, Job job) {
    TraceContext *context = &study->survey->program->context;
    if (job.launches.count > SAMPLED_LAUNCHES) {
        Trace *trace = trace_build(context, job.trace->function, false);
        const Selection *selection = study->survey->selection;
        EventList events = {0};
        for (size_t i = SAMPLED_LAUNCHES; i < job.launches.count; i++)
            PUSH(trace->arena, events, (Event *)job.launches.items[i].event);
        put_off(study, (Job){trace, launches_of_kernel(trace, &events, selection->block, selection->grid)});
        job.launches.count = SAMPLED_LAUNCHES;
    }
    run_job(study, job);
}

static void run_the_rest(Study *study) {
    bool is_worth_it = !study->is_deferred && !study->instances_left;
    FOR_EACH (job, study->jobs) {
        is_worth_it = is_worth_it && can_afford_waiting_runs(study) && survey_may_go_on(study->survey);
        study->runs_waiting -= (int64_t)job->launches.count;
        if (is_worth_it) {
            study->spare_steps -= run_job(study, *job);
        } else {
            study->launches_left += (int)job->launches.count;
            trace_destroy(job->trace);
        }
    }
}

static bool runs_project_code(const Trace *trace) {
    FOR_EACH (function, trace->inlined)
        if ((*function)->position.file->origin == IR_PROJECT)
            return true;
    return false;
}

static bool does_work(const Trace *trace) {
    FOR_EACH (event, trace->events)
        if ((*event)->kind != EVENT_STOP && (*event)->kind != EVENT_LOAD && (*event)->kind != EVENT_CALL)
            return true;
    return false;
}

// Read as written, a template takes the arms of all its instantiations at once. Every file that includes a header would
// pay for that, so one that is large or needs another target is left to the files that instantiate it.
static bool is_unused_in_header(const IrFunction *kernel) {
    return kernel->is_dependent && kernel->position.file->distance;
}

// Such as `template <class Op> __global__ void run(Op op) { op(); }`, which is no kernel until a file gives it an Op.
static bool is_unused_shell(const Trace *trace) {
    bool calls_unknown = false;
    FOR_EACH (gap, trace->gaps)
        calls_unknown |= gap->cause == CAUSE_MISSING_BODY;
    return calls_unknown && is_unused_in_header(trace->function) && !does_work(trace);
}

static void leave_to_other_files(Study *study) {
    study->family->definition.gaps.count = 0;
    enter(study, (Gap){CAUSE_INSTANCES_LEFT, study->family->definition.function->position,
                       "this file does not instantiate it, and it is too costly to run as written"});
    study->is_deferred = study->family->definition.is_unused = true;
}

static void look_for_other_target(Study *study, const IrFunctionList *functions, bool is_idle) {
    const Selection *selection = study->survey->selection;
    IrSurroundings *surroundings = study->survey->program->module->surroundings;
    IrOtherTarget other = surroundings->compiled_away(surroundings, functions, is_idle);
    if (!other.name)
        return;
    IrPosition home = study->family->definition.function->position;
    if (is_unused_in_header(functions->items[0])) {
        leave_to_other_files(study);
        return;
    }
    enter(study, other.gap);
    study->is_deferred =
        selection->defers &&
        selection->defers(selection->context, (KernelPlace){home.file->path, (int)home.line}, other.name);
}

static void analyse_instance(Study *study, IrFunction *instance, bool is_sampled) {
    Survey *survey = study->survey;
    Program *program = survey->program;
    int64_t steps = survey_steps(survey);
    if (!ir_function_body(program->module, instance))
        return;
    Trace *trace = trace_build(&program->context, instance, false);
    steps = survey_steps(survey) - steps;
    study->traces++;
    study->trace_steps += steps;
    study->spare_steps -= is_sampled ? 0 : steps;
    LaunchList launches = {0};
    // A comparison or a projection that Thrust is given is no kernel worth listing.
    if (study->family->is_functor ? does_work(trace) || trace->gaps.count
                                  : runs_project_code(trace) && !is_unused_shell(trace)) {
        study->is_defined = true;
        survey_note_trace(survey, trace);
        if (is_unused_in_header(instance) && (trace->nodes.count > MOST_UNUSED_NODES || trace_is_too_large(trace)))
            leave_to_other_files(study);
        else
            look_for_other_target(study, &trace->inlined, false);
        FOR_EACH (gap, trace->gaps)
            enter(study, *gap);
        launches = study->is_deferred ? launches : new_launches(study, trace);
    }
    study->does_work |= does_work(trace);
    for (size_t i = 0; !study->does_work && i < trace->inlined.count; i++)
        PUSH(program->arena, study->idle_code, trace->inlined.items[i]);
    if (!launches.count)
        trace_destroy(trace);
    else if (has_new_event(study, trace) || study->instances_run < SAMPLED_INSTANCES)
        run_sample(study, (Job){trace, launches});
    else
        put_off(study, (Job){trace, launches});
}

// The sample goes first, so that the spare steps are not spent on what it covers.
static void analyse_instances(Study *study) {
    Survey *survey = study->survey;
    const IrFunctionList *instances = &study->family->instances;
    bool has_exact_instance = false;
    FOR_EACH (instance, *instances)
        has_exact_instance =
            has_exact_instance || (!(*instance)->is_dependent && ir_function_body(survey->program->module, *instance));
    IrFunctionList rest = {0};
    int left_out = 0;
    for (size_t i = 0; i < instances->count && !study->is_deferred; i++) {
        IrFunction *instance = instances->items[sample_position(i, instances->count)];
        // What the compiler instantiated is exact, and a template that is read as written is only close.
        left_out += instance->is_left_out;
        if (instance->is_left_out || (instance->is_dependent && has_exact_instance))
            continue;
        if (!sample_takes(&survey->sample, study->family->definition.function, instance) && study->is_defined)
            PUSH(survey->program->arena, rest, instance);
        else if (survey_may_go_on(survey))
            analyse_instance(study, instance, true);
    }
    for (size_t i = 0; i < rest.count && !study->is_deferred && !study->instances_left; i++) {
        if (can_afford_waiting_runs(study) &&
            can_afford(study, (int64_t)(rest.count - i), study->trace_steps, study->traces) && survey_may_go_on(survey))
            analyse_instance(study, rest.items[i], false);
        else
            study->instances_left = (int)(rest.count - i);
    }
    study->instances_left += left_out;
}

static void enter_what_is_left(Study *study) {
    Arena *arena = study->survey->program->arena;
    const Family *family = study->family;
    IrPosition home = family->definition.function->position;
    if (study->survey->is_stopped)
        enter(study,
              (Gap){CAUSE_RESOURCE_LIMIT, home, "the file's time or memory ran out before its last instantiation"});
    if (study->instances_left)
        enter(study, (Gap){CAUSE_INSTANCES_LEFT, home,
                           arena_format(arena, "%d of its %zu instantiations were not read", study->instances_left,
                                        family->instances.count)});
    if (study->launches_left)
        enter(study, (Gap){CAUSE_INSTANCES_LEFT, home,
                           arena_format(arena, "%d of its %d distinct instantiations and launches were not run",
                                        study->launches_left, study->launches_left + (int)study->runs)});
    if (family->definition.function->refused_instance)
        enter(study, (Gap){CAUSE_PARSE_ERROR, home, family->definition.function->refused_instance});
    if (family->passed_over.cause)
        enter(study, family->passed_over);
}

// Guessed arguments take one arm of each `if constexpr`, and the template as written takes them all. It is run for its
// findings where it can be followed, and the coverage remains that of the instantiations.
static void analyse_as_written(Study *study, IrFunction *pattern) {
    Program *program = study->survey->program;
    if (!survey_may_go_on(study->survey) || !ir_function_body(program->module, pattern))
        return;
    Trace *trace = trace_build(&program->context, pattern, false);
    LaunchList launches = trace->gaps.count ? (LaunchList){0} : new_launches(study, trace);
    if (!launches.count) {
        trace_destroy(trace);
        return;
    }
    survey_note_trace(study->survey, trace);
    survey_add_kernel(study->survey, trace, launches,
                      arena_copy(program->arena, &(Definition){pattern}, sizeof(Definition)));
}

// Launchers that are themselves unused templates name instantiations that the compiler never makes. If those are too
// many to run, the kernel gets what it would with no launcher in sight: it is read as written, with all its arms.
static void fall_back_on_template(Study *study, IrFunction *pattern) {
    if (!study->family->definition.is_unused || study->is_deferred ||
        !(study->instances_left || study->launches_left) ||
        !ir_function_body(study->survey->program->module, pattern) || !survey_may_go_on(study->survey))
        return;
    study->instances_left = study->launches_left = study->instances_run = 0;
    analyse_instance(study, pattern, true);
}

void analyse_family(Survey *survey, Family *family) {
    Program *program = survey->program;
    // Half of what is left is kept for later kernels, if there are any.
    bool is_last = family == survey->families.items[survey->families.count - 1];
    int64_t allowed = survey->spare_steps > 0 ? survey->spare_steps / (is_last ? 1 : 2) : 0;
    Study study = {survey, family, allowed};
    if (!survey->is_stopped)
        analyse_instances(&study);
    // An instantiation that failed to compile has no body; the template still has.
    IrFunction *pattern = (IrFunction *)family->definition.function;
    if (!study.is_defined && !family->is_functor && pattern->position.file->origin == IR_PROJECT &&
        !map_get_pointer(&survey->is_reached, pattern) && survey_may_go_on(survey))
        analyse_instance(&study, pattern, true);
    if (family->instances.count && family->instances.items[0]->is_arbitrary && !study.is_deferred)
        analyse_as_written(&study, pattern);
    run_the_rest(&study);
    fall_back_on_template(&study, pattern);
    survey->spare_steps -= allowed - study.spare_steps;
    if (study.is_defined && !study.does_work && !study.is_deferred)
        look_for_other_target(&study, &study.idle_code, true);
    if (study.is_defined) {
        enter_what_is_left(&study);
        PUSH(program->arena, program->definitions, &family->definition);
    } else if (survey->is_stopped) {
        PUSH(program->module->arena, program->module->lost_kernels,
             (IrLostKernel){pattern->name, pattern->position, "the file's time or memory ran out before its turn",
                            CAUSE_RESOURCE_LIMIT});
    }
}
