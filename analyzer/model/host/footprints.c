// Which memory a launch uses, read from its kernel's trace; and what a loop on the host does, in the same form.
#include "analyzer/model/host/run.h"

// Of a kernel's accesses of one kind through one pointer, the first few stand for all.
enum { MOST_ALIKE = 6, MOST_CONDITIONS = 24 };

typedef struct Footprint {
    Trace *trace;         // NULL for a kernel with no visible body
    const Kernel *kernel; // NULL also for an instantiation that was not simulated
    bool polls, awaits_flag;
    EventList accesses;
} Footprint;

// An access, with what its terms are to be read in.
typedef struct Spread {
    HostRun *run;
    Trace *trace;
    const Event *access;
    const Work *launch;    // for a kernel
    const Loop *outermost; // for the host
    Term *pointer;         // the value of the address's base, if that is known already
    bool wraps;            // see replace_wraps
} Spread;

static void collect_accesses(Arena *arena, Footprint *footprint) {
    Map alike = {0};
    FOR_EACH (at, footprint->trace->events) {
        Event *event = *at;
        bool is_shared_with_host = event->space == SPACE_GLOBAL || event->space == SPACE_CONSTANT;
        if (!is_shared_with_host || !(event_reads(event) || event_writes(event) || event_is_async(event)) ||
            !event->address->base)
            continue;
        footprint->polls |= event->loop && event_reads(event) && event->access >= ACCESS_VOLATILE &&
                            event->action != ATOMIC_ADD && loop_is_invariant(event->loop, event->address);
        uintptr_t key[] = {(uintptr_t)event->address->base, event_writes(event), event->access >= ACCESS_VOLATILE,
                           precedes_wait(footprint->kernel, event)};
        int **count = (int **)map_slot(arena, &alike, key, sizeof key);
        *count = *count ? *count : NEW(arena, int);
        if (++**count <= MOST_ALIKE)
            PUSH(arena, footprint->accesses, event);
    }
}

// Reads of constant memory at a fixed place leave no event. Their value is an input, which says where they are.
static void collect_constants(Arena *arena, Footprint *footprint) {
    Terms *terms = &footprint->trace->terms;
    Map address_of = {0};
    FOR_EACH (at, terms->all) {
        if ((*at)->kind == TERM_OBJECT && (*at)->object->space == SPACE_CONSTANT)
            map_put_pointer(arena, &address_of, (*at)->object->variable, *at);
    }
    for (size_t i = 0, count = terms->all.count; i < count; i++) {
        const Term *input = terms->all.items[i];
        Term *address = input->kind == TERM_INPUT ? map_get_pointer(&address_of, input->source) : NULL;
        if (!address || (input->shape.form == FORM_BYTES && address->object->variable->type->kind == IR_ARRAY))
            continue;
        Event *read = NEW(arena, Event);
        *read = (Event){EVENT_LOAD, .address = term_offset(terms, address, input->value), .size = input->shape.size};
        PUSH(arena, footprint->accesses, read);
    }
}

static bool is_out_of_steps(const Program *program) {
    enum { MOST_FOOTPRINT_STEPS = 1000000 };
    return program->host->footprint_steps > MOST_FOOTPRINT_STEPS;
}

// Not every instantiation keeps its trace. One that is built here joins those that the program destroys.
static Trace *build_spare_trace(Program *program, IrFunction *function) {
    if (is_out_of_steps(program) || !ir_function_body(program->module, function))
        return NULL;
    program->host->footprint_steps -= program->context.device_steps;
    Trace *trace = trace_build(&program->context, function, false);
    program->host->footprint_steps += program->context.device_steps;
    PUSH(program->arena, program->spare_traces, trace);
    return trace;
}

static const Kernel *simulated_kernel(const Program *program, const IrFunction *function) {
    FOR_EACH (kernel, program->kernels)
        if ((*kernel)->trace->function == function)
            return *kernel;
    return NULL;
}

static bool awaits_flag(const Kernel *kernel) {
    FOR_EACH (observation, kernel->sync.observations)
        if (observation->wait && observation->read->space == SPACE_GLOBAL && wait_polls(kernel, observation->wait))
            return true;
    return false;
}

static const Footprint *footprint_of(Program *program, IrFunction *function) {
    Arena *arena = program->arena;
    Footprint *footprint = map_get_pointer(&program->host->footprints, function);
    if (footprint)
        return footprint;
    const Kernel *kernel = simulated_kernel(program, function);
    footprint = NEW(arena, Footprint);
    *footprint = (Footprint){kernel ? kernel->trace : build_spare_trace(program, function), kernel,
                             .awaits_flag = kernel && awaits_flag(kernel)};
    if (footprint->trace) {
        collect_accesses(arena, footprint);
        collect_constants(arena, footprint);
    }
    map_put_pointer(arena, &program->host->footprints, function, footprint);
    return footprint;
}

static Term *launch_size(HostRun *run, const Work *launch, int operand, int axis) {
    return launch_dimension(&run->terms, launch->arguments.items[operand], axis);
}

static Term *builtin_value(const Spread *spread, int64_t number) {
    HostRun *run = spread->run;
    int axis = (int)(number % 3);
    if (number / 3 == IR_BLOCK_DIM || number / 3 == IR_GRID_DIM)
        return launch_size(run, spread->launch, number / 3 == IR_GRID_DIM ? IR_LAUNCH_GRID : IR_LAUNCH_BLOCK, axis);
    // A rank is followed along x only, which covers less than the threads do but nothing else.
    bool is_thread = number / 3 == IR_THREAD_INDEX || number == BUILTIN_RANK;
    return term_convert(&run->terms, SHAPE_UNSIGNED, run->axes[(is_thread ? THREAD_AXES : BLOCK_AXES) + axis]);
}

// The innermost loops around the access each have an axis, and the others stay in their first round.
static Term *carried_value(Substitution *substitution, const Carried *carried) {
    const Spread *spread = substitution->context;
    HostRun *run = spread->run;
    Shape shape = carried->self->shape;
    if (!loop_contains(carried->loop, spread->access))
        return lost_value(run, shape);
    int axis = ROUND_AXES;
    for (const Loop *loop = spread->access->loop; loop && loop != carried->loop; loop = loop->outer)
        axis++;
    Term *initial = substitute(substitution, carried->initial), *step = carried_step(&spread->trace->terms, carried);
    if (!step || axis >= AXIS_COUNT)
        return initial;
    step = term_convert(&run->terms, SHAPE_LONG, substitute(substitution, step));
    return term_binary(&run->terms, OP_ADD, shape, initial,
                       term_binary(&run->terms, OP_MULTIPLY, SHAPE_LONG, run->axes[axis], step));
}

static Term *parameter_value(const Spread *spread, const Term *input) {
    const IrFunction *kernel = spread->trace->function;
    const TermList *arguments = &spread->launch->arguments;
    for (size_t i = 0; i < kernel->parameters.count && IR_LAUNCH_ARGUMENTS + i < arguments->count; i++) {
        if (input->source != kernel->parameters.items[i])
            continue;
        Term *argument = arguments->items[IR_LAUNCH_ARGUMENTS + i];
        return argument->shape.form == FORM_BYTES
                   ? term_extract(&spread->run->terms, argument, input->value, input->shape)
                   : term_convert(&spread->run->terms, input->shape, argument);
    }
    return input->is_compile_time ? NULL : lost_value(spread->run, input->shape);
}

// A __device__ variable is one object in the host's trace and another in each kernel's.
static Term *variable_address(HostRun *run, const Term *address) {
    const IrVariable *variable = address->object->variable;
    Term *known = map_get_pointer(&run->survey->address_of, variable);
    return known ? value_of(run, known) : term_input(&run->terms, SHAPE_POINTER, variable, variable->name);
}

static Term *replace_in_kernel(Substitution *substitution, Term *term) {
    const Spread *spread = substitution->context;
    HostRun *run = spread->run;
    run->steps++;
    if (spread->pointer && term == spread->access->address->base)
        return spread->pointer;
    switch (term->kind) {
    case TERM_BUILTIN:
        return builtin_value(spread, term->value);
    case TERM_INPUT:
        return parameter_value(spread, term);
    case TERM_CARRIED:
        return carried_value(substitution, term->carried);
    case TERM_OBJECT:
        return term->object->space == SPACE_GLOBAL || term->object->space == SPACE_CONSTANT
                   ? variable_address(run, term)
                   : lost_value(run, term->shape);
    case TERM_RESULT:
        if (term->event->kind == EVENT_LOAD && term->shape.form == FORM_POINTER) {
            Term *address = substitute(substitution, term->event->address);
            int64_t offset;
            if (term_split_offset(address, &offset) == address->base)
                return recall(run, address, term->shape);
        }
        return lost_value(run, term->shape);
    case TERM_OPAQUE:
        return lost_value(run, term->shape);
    default:
        return NULL;
    }
}

static void add_conditions(Substitution *substitution, Extent *extent, Term *condition) {
    if (extent->conditions.count >= MOST_CONDITIONS)
        return;
    if (term_is(condition, OP_AND) && condition->shape.form == FORM_BOOL) {
        add_conditions(substitution, extent, condition->operands[0]);
        add_conditions(substitution, extent, condition->operands[1]);
        return;
    }
    // A test of data can go either way.
    Term *value = substitute(substitution, condition);
    if (!(value->depends_on & ON_GUESS))
        PUSH(substitution->terms->arena, extent->conditions, value);
}

static Extent spread_access(Substitution *substitution, const Guard *outside) {
    const Event *access = ((const Spread *)substitution->context)->access;
    Extent extent = {substitute(substitution, access->address),
                     term_constant(substitution->terms, SHAPE_LONG, access->size)};
    for (const Guard *guard = access->guard; guard && guard != outside; guard = guard->outer)
        add_conditions(substitution, &extent, guard->condition);
    return extent;
}

void complete_extent(HostRun *run, BufferUse *use) {
    if (!use->kernel_access || use->is_complete)
        return;
    Spread spread = {run, use->kernel, use->kernel_access, use->work, .pointer = use->extent.address};
    use->extent = spread_access(&(Substitution){&run->terms, replace_in_kernel, &spread}, NULL);
    for (int axis = 0; axis < 3; axis++) {
        use->extent.counts[THREAD_AXES + axis] = launch_size(run, use->work, IR_LAUNCH_BLOCK, axis);
        use->extent.counts[BLOCK_AXES + axis] = launch_size(run, use->work, IR_LAUNCH_GRID, axis);
    }
    use->is_complete = true;
}

static Term *replace_wraps(Substitution *substitution, Term *term) {
    if (!term_is(term, OP_REMAINDER) || !(term->operands[0]->depends_on & ON_BLOCK) ||
        term_is_constant(term->operands[1]))
        return replace_in_kernel(substitution, term);
    ((Spread *)substitution->context)->wraps = true;
    return term_constant(substitution->terms, term->shape, 0);
}

Term *address_without_wraps(HostRun *run, const BufferUse *use) {
    Spread spread = {run, use->kernel, use->kernel_access, use->work};
    Term *address = substitute(&(Substitution){&run->terms, replace_wraps, &spread}, use->kernel_access->address);
    return spread.wraps ? address : NULL;
}

// The trace's term for the argument behind a kernel's pointer, which knows the host's name for the buffer.
static const Term *named_argument(HostRun *run, const Work *work, const Term *pointer) {
    for (size_t i = IR_LAUNCH_ARGUMENTS; i < work->arguments.count; i++) {
        Term *argument = work->event->arguments.items[i];
        if (work->arguments.items[i]->base == pointer->base)
            return argument;
        for (uint32_t k = 0; k < argument->cell_count; k++)
            if (value_of(run, argument->cells[k].value)->base == pointer->base)
                return argument->cells[k].value;
    }
    return NULL;
}

static void use_arguments(HostRun *run, Work *work) {
    const IrFunction *kernel = work->event->function;
    for (size_t i = 0; IR_LAUNCH_ARGUMENTS + i < work->arguments.count && i < 64; i++) {
        Extent extent = {work->arguments.items[IR_LAUNCH_ARGUMENTS + i], term_constant(&run->terms, SHAPE_LONG, 1)};
        use_buffer(run,
                   (BufferUse){work, work->event, kernel->read_only_parameters >> i & 1 ? DEED_READ : DEED_WRITE,
                               .doubt = "the kernel's body was not read", .extent = extent},
                   work->event->arguments.items[IR_LAUNCH_ARGUMENTS + i]);
    }
}

// Could the work before this in its stream be a kernel whose accesses are not known?
static bool follows_unknown_kernel(HostRun *run, const Work *work) {
    const Work *previous = work->previous;
    if (!previous)
        return !work->node && work->stream->kind != STREAM_GRAPH &&
               (!work->stream->handle || work->stream->handle->kind != TERM_RESULT);
    if (clock_covers(&run->host, previous))
        return false;
    if (previous->event->kind == EVENT_LAUNCH)
        return !previous->event->function || !footprint_of(run->survey->program, previous->event->function)->trace;
    return previous == run->callers_work ||
           api_of(&run->survey->program->context, previous->event)->effect == EFFECT_WORK;
}

void perform_launch(HostRun *run, const Event *launch) {
    Work *work = enqueue(run, launch, stream_of(run, launch, launch->arguments.items[IR_LAUNCH_STREAM]));
    if (run->purpose == RUN_TO_LEARN)
        return;
    if (!launch->function) {
        host_give_up(run, launch->site.position, CAUSE_INDIRECT_CALL, "which kernel is launched is not known");
        return;
    }
    FOR_EACH (argument, launch->arguments)
        PUSH(run->arena, work->arguments, value_of(run, *argument));
    const Footprint *footprint = footprint_of(run->survey->program, launch->function);
    work->polls = footprint->polls || footprint->awaits_flag;
    work->awaits_flag = footprint->awaits_flag;
    if (launch->may_start_early && footprint->kernel && run->purpose == RUN_TO_CHECK &&
        follows_unknown_kernel(run, work))
        note_unknown_predecessor(run->survey->program, footprint->kernel, launch);
    if (work->stream->kind == STREAM_UNKNOWN && work->stream->awaits_events)
        note_unplaced_launch(run->survey->program, launch, "which stream it is launched in is not known");
    if (!footprint->trace && is_out_of_steps(run->survey->program))
        host_give_up(run, launch->site.position, CAUSE_TOO_LARGE, "too many kernels are launched to read them all");
    if (!footprint->trace)
        use_arguments(run, work);
    FOR_EACH (at, footprint->accesses) {
        const Event *access = *at;
        Spread spread = {run, footprint->trace, access, work};
        Term *pointer = substitute(&(Substitution){&run->terms, replace_in_kernel, &spread}, access->address->base);
        use_buffer(run,
                   (BufferUse){work, launch, event_writes(access) ? DEED_WRITE : DEED_READ,
                               .is_atomic = access->access >= ACCESS_VOLATILE, .extent = {pointer},
                               .kernel_access = access,
                               .is_early = launch->may_start_early && precedes_wait(footprint->kernel, access),
                               .kernel = footprint->trace},
                   named_argument(run, work, pointer));
    }
}

static Term *replace_in_loop(Substitution *substitution, Term *term) {
    const Spread *spread = substitution->context;
    HostRun *run = spread->run;
    run->steps++;
    if (term == spread->access->address->base)
        return value_of(run, term);
    if (term->kind == TERM_CARRIED && !loop_is_invariant(spread->outermost, term))
        return carried_value(substitution, term->carried);
    if (term->operands[0])
        return NULL;
    return loop_is_invariant(spread->outermost, term) ? value_of(run, term) : lost_value(run, term->shape);
}

Extent extent_over_loops(HostRun *run, const Event *access) {
    Spread spread = {run, run->survey->trace, access};
    for (const Loop *loop = access->loop; loop; loop = loop->outer) {
        Tally tally = tally_of(run->survey, loop->node, loop->node);
        if (tally.work || tally.waits)
            break;
        spread.outermost = loop;
    }
    if (!spread.outermost)
        return (Extent){0};
    Extent extent = spread_access(&(Substitution){&run->terms, replace_in_loop, &spread}, spread.outermost->guard);
    return extent.address->depends_on & ON_GUESS ? (Extent){0} : extent;
}
