// Turns each way to start a kernel, from <<<>>> to the driver's calls and the nodes of graphs, into one EVENT_LAUNCH.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/host.h"

// cudaLaunchConfig_t and CUlaunchConfig are laid out alike, and so are their attributes.
enum { CONFIG_GRID = 0, CONFIG_STREAM = 32, CONFIG_ATTRIBUTES = 40, CONFIG_ATTRIBUTE_COUNT = 48 };
enum { ATTRIBUTE_SIZE = 72, ATTRIBUTE_VALUE = 8 };
enum { ATTRIBUTE_COOPERATIVE = 2, ATTRIBUTE_CLUSTER_DIMENSION = 4, ATTRIBUTE_PROGRAMMATIC_SERIALIZATION = 6 };
// So are cudaKernelNodeParams and CUDA_KERNEL_NODE_PARAMS.
enum { NODE_FUNCTION = 0, NODE_GRID = 8, NODE_ARGUMENTS = 40 };
// In all four, the grid is followed by the block and the size of dynamic shared memory.
enum { DIM3_SIZE = 12 };
enum { MOST_ATTRIBUTES = 8, DEEPEST_CHOICE = 6 };

static const Shape dim3_shape = {FORM_BYTES, DIM3_SIZE};

// The launch that a call describes, while it is being read.
typedef struct Launcher {
    Builder *builder;
    const Call *call;
    Term **given;
    Term *operands[IR_LAUNCH_ARGUMENTS];
    TermList arguments; // the kernel's own
    Event event;
} Launcher;

static Term *read_at(Builder *builder, Term *address, int64_t offset, Shape shape) {
    Term *value = peek(builder, term_offset(builder->terms, address, offset), shape);
    return value ? value : term_input(builder->terms, shape, NEW(builder->arena, char), NULL);
}

static IrFunction *function_at(Term *address) {
    address = term_without_conversions(address);
    return address->kind == TERM_FUNCTION ? address->function : NULL;
}

// The kernel, with its parameters filled in; NULL if it is not known.
static IrFunction *kernel_of(const Launcher *launcher) {
    IrFunction *kernel = function_at(launcher->operands[IR_LAUNCH_KERNEL]);
    if (kernel)
        ir_function_body(launcher->builder->context->module, kernel);
    return kernel;
}

// From an array that holds the address of each argument.
static void read_argument_array(Launcher *launcher, Term *array) {
    Builder *builder = launcher->builder;
    const IrFunction *kernel = kernel_of(launcher);
    for (size_t i = 0; kernel && i < kernel->parameters.count; i++) {
        Term *address = read_at(builder, array, SHAPE_POINTER.size * (int64_t)i, SHAPE_POINTER);
        PUSH(builder->arena, launcher->arguments,
             read_at(builder, address, 0, shape_of_type(kernel->parameters.items[i]->type)));
    }
}

static void read_shape(Launcher *launcher, Term *record, int64_t offset) {
    Builder *builder = launcher->builder;
    launcher->operands[IR_LAUNCH_GRID] = read_at(builder, record, offset, dim3_shape);
    launcher->operands[IR_LAUNCH_BLOCK] = read_at(builder, record, offset + DIM3_SIZE, dim3_shape);
    launcher->operands[IR_LAUNCH_SHARED] = read_at(builder, record, offset + DIM3_SIZE + DIM3_SIZE, SHAPE_UNSIGNED);
}

// The numbers below 64 that a term can be, as bits. What was never written counts as none, and an unknown as all.
static uint64_t possible_values(Term *term, int depth) {
    term = term_without_conversions(term);
    if (term_is_constant(term))
        return 0 <= term->value && term->value < 64 ? (uint64_t)1 << term->value : 0;
    if (term->kind == TERM_SELECT && depth > 0)
        return possible_values(term->operands[1], depth - 1) | possible_values(term->operands[2], depth - 1);
    if (term_is(term, OP_ADD) && term_is_constant(term->operands[1]) && (uint64_t)term->operands[1]->value < 64) {
        uint64_t values = possible_values(term->operands[0], depth);
        return values == UINT64_MAX ? values : values << term->operands[1]->value;
    }
    if (term->shape.form == FORM_BOOL)
        return 3;
    const Term *whole = term->kind == TERM_PART ? term->operands[0] : term;
    bool is_unset = (whole->kind == TERM_OPAQUE || whole->kind == TERM_GUESS) && string_equals(whole->name, "unset");
    return is_unset ? 0 : UINT64_MAX;
}

static void read_cluster_dims(Launcher *launcher, Term *attribute, Term *is_given) {
    Builder *builder = launcher->builder;
    for (int axis = 0; axis < 3; axis++) {
        Term **size = &launcher->event.cluster_dims[axis];
        Term *given = read_at(builder, attribute, ATTRIBUTE_VALUE + SHAPE_UNSIGNED.size * axis, SHAPE_UNSIGNED);
        *size = term_select(builder->terms, is_given, given,
                            *size ? *size : term_constant(builder->terms, SHAPE_UNSIGNED, 1));
    }
}

// An attribute that is set on some path counts as set. One that cannot be read may make the launch cooperative.
static void read_attributes(Launcher *launcher, Term *attributes, Term *count) {
    Builder *builder = launcher->builder;
    Terms *terms = builder->terms;
    uint64_t counts = possible_values(count, DEEPEST_CHOICE);
    for (int64_t i = 0; i < MOST_ATTRIBUTES && counts >> (i + 1); i++) {
        Term *attribute = term_offset(terms, attributes, i * ATTRIBUTE_SIZE);
        Term *id = read_at(builder, attribute, 0, SHAPE_UNSIGNED);
        uint64_t ids = possible_values(id, DEEPEST_CHOICE);
        bool is_on = possible_values(read_at(builder, attribute, ATTRIBUTE_VALUE, SHAPE_INT), DEEPEST_CHOICE) != 1;
        launcher->event.is_cooperative |= is_on && ids >> ATTRIBUTE_COOPERATIVE & 1;
        if (ids == UINT64_MAX)
            continue;
        launcher->event.may_start_early |= is_on && ids >> ATTRIBUTE_PROGRAMMATIC_SERIALIZATION & 1;
        if (!(ids >> ATTRIBUTE_CLUSTER_DIMENSION & 1))
            continue;
        Term *cluster_id = term_constant(terms, SHAPE_UNSIGNED, ATTRIBUTE_CLUSTER_DIMENSION);
        Term *is_given = term_binary(terms, OP_EQUAL, SHAPE_BOOL, id, cluster_id);
        if (counts & (((uint64_t)2 << i) - 1))
            is_given =
                term_and(terms, is_given,
                         term_binary(terms, OP_LESS, SHAPE_BOOL, term_constant(terms, SHAPE_UNSIGNED, i), count));
        read_cluster_dims(launcher, attribute, is_given);
    }
}

// (configuration, kernel, ...)
static void read_configuration(Launcher *launcher) {
    Builder *builder = launcher->builder;
    Term *configuration = launcher->given[0];
    launcher->operands[IR_LAUNCH_KERNEL] = launcher->given[1];
    read_shape(launcher, configuration, CONFIG_GRID);
    launcher->operands[IR_LAUNCH_STREAM] = read_at(builder, configuration, CONFIG_STREAM, SHAPE_POINTER);
    read_attributes(launcher, read_at(builder, configuration, CONFIG_ATTRIBUTES, SHAPE_POINTER),
                    read_at(builder, configuration, CONFIG_ATTRIBUTE_COUNT, SHAPE_UNSIGNED));
}

// (configuration, kernel, arguments...), each argument by reference
static void read_extended_launch(Launcher *launcher) {
    read_configuration(launcher);
    const IrFunction *kernel = kernel_of(launcher);
    for (size_t i = 0; kernel && i < kernel->parameters.count && i + 2 < launcher->call->arguments.count; i++)
        PUSH(launcher->builder->arena, launcher->arguments,
             read_at(launcher->builder, launcher->given[i + 2], 0, shape_of_type(kernel->parameters.items[i]->type)));
}

// (configuration, kernel, argument array)
static void read_extended_c_launch(Launcher *launcher) {
    read_configuration(launcher);
    read_argument_array(launcher, launcher->given[2]);
}

// (kernel, grid, block, argument array, shared size, stream)
static void read_runtime_launch(Launcher *launcher) {
    for (size_t i = 0; i <= IR_LAUNCH_STREAM; i++) {
        size_t place = i < IR_LAUNCH_SHARED ? i : i + 1;
        if (place < launcher->call->arguments.count)
            launcher->operands[i] = launcher->given[place];
    }
    read_argument_array(launcher, launcher->given[3]);
}

static Term *make_dim3(Terms *terms, Term **sizes) {
    Term *whole = term_constant(terms, dim3_shape, 0);
    for (int64_t axis = 0; axis < 3; axis++)
        whole = term_insert(terms, whole, SHAPE_UNSIGNED.size * axis, term_convert(terms, SHAPE_UNSIGNED, sizes[axis]));
    return whole;
}

// (kernel, three sizes of the grid, three of the block, shared size, stream, argument array)
static void read_driver_launch(Launcher *launcher) {
    Term **given = launcher->given;
    launcher->operands[IR_LAUNCH_KERNEL] = given[0];
    launcher->operands[IR_LAUNCH_GRID] = make_dim3(launcher->builder->terms, given + 1);
    launcher->operands[IR_LAUNCH_BLOCK] = make_dim3(launcher->builder->terms, given + 4);
    launcher->operands[IR_LAUNCH_SHARED] = given[7];
    launcher->operands[IR_LAUNCH_STREAM] = given[8];
    read_argument_array(launcher, given[9]);
}

// (node, graph, dependencies, their count, parameters). The call makes the node, which is the launch's stream.
static void read_kernel_node(Launcher *launcher) {
    Builder *builder = launcher->builder;
    Term *parameters = launcher->given[4];
    launcher->operands[IR_LAUNCH_KERNEL] = read_at(builder, parameters, NODE_FUNCTION, SHAPE_POINTER);
    read_shape(launcher, parameters, NODE_GRID);
    read_argument_array(launcher, read_at(builder, parameters, NODE_ARGUMENTS, SHAPE_POINTER));
    call_without_body(builder, launcher->call);
    launcher->operands[IR_LAUNCH_STREAM] = read_at(builder, launcher->given[0], 0, SHAPE_POINTER);
}

// The toolkit's macros add a version, or a suffix for per-thread default streams, to some names.
static bool is_named(const IrFunction *function, const char *name) {
    return string_starts_with(function->name, name) &&
           (function->name[strlen(name)] == '\0' || function->name[strlen(name)] == '_');
}

static Term *last_device_set(const Trace *trace) {
    for (size_t i = trace->events.count; i-- > 0;) {
        const Event *event = trace->events.items[i];
        if (event->kind == EVENT_LAUNCH)
            return event->device;
        if (event->kind == EVENT_CALL && event->arguments.count && is_named(event->function, "cudaSetDevice"))
            return event->arguments.items[0];
    }
    return NULL;
}

static void emit_launch(Builder *builder, Event event) {
    event.device = last_device_set(builder->trace);
    event.kind = EVENT_LAUNCH;
    event.function = function_at(event.arguments.items[IR_LAUNCH_KERNEL]);
    emit(builder, event);
}

// A kernel of this file whose name is the string.
static Term *kernel_named(Builder *builder, const Term *string) {
    if (string->kind != TERM_INPUT || !string->is_compile_time)
        return NULL;
    FOR_EACH (function, builder->context->module->functions)
        if ((*function)->is_kernel && !(*function)->is_dependent &&
            string_equals(string->name, arena_format(builder->arena, "\"%s\"", (*function)->name)))
            return term_intern(builder->terms, (Term){TERM_FUNCTION, .shape = SHAPE_POINTER, .function = *function});
    return NULL;
}

// The driver's handle for a kernel is taken to be the kernel's address.
static bool hand_back_kernel(Builder *builder, const Call *call) {
    const IrFunction *function = call->function;
    Term **given = call->arguments.items, *kernel = NULL;
    if (call->arguments.count == 2 &&
        (is_named(function, "cudaGetFuncBySymbol") || is_named(function, "cudaGetKernel") ||
         is_named(function, "cuKernelGetFunction")))
        kernel = function_at(given[1]) ? given[1] : NULL;
    if (call->arguments.count == 3 &&
        (is_named(function, "cuModuleGetFunction") || is_named(function, "cuLibraryGetKernel")))
        kernel = kernel_named(builder, term_without_conversions(given[2]));
    if (kernel)
        poke(builder, given[0], kernel);
    return kernel;
}

Term *call_launcher(Builder *builder, const Call *call) {
    static const struct {
        const char *name;
        size_t least_arguments;
        void (*read)(Launcher *);
        bool is_cooperative;
    } forms[] = {
        {"cudaLaunchKernel", 4, read_runtime_launch},
        {"cudaLaunchCooperativeKernel", 4, read_runtime_launch, true},
        {"cudaLaunchKernelEx", 2, read_extended_launch},
        {"cudaLaunchKernelExC", 3, read_extended_c_launch},
        {"cuLaunchKernelEx", 3, read_extended_c_launch},
        {"cuLaunchKernel", 10, read_driver_launch},
        {"cuLaunchCooperativeKernel", 10, read_driver_launch, true},
        {"cudaGraphAddKernelNode", 5, read_kernel_node},
        {"cuGraphAddKernelNode", 5, read_kernel_node},
    };
    if (!string_starts_with(call->function->name, "cu"))
        return NULL;
    if (hand_back_kernel(builder, call))
        return term_constant(builder->terms, call->result, 0);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        if (!is_named(call->function, forms[i].name) || call->arguments.count < forms[i].least_arguments)
            continue;
        Launcher launcher = {builder, call, call->arguments.items, .event.is_cooperative = forms[i].is_cooperative};
        forms[i].read(&launcher);
        TermList *all = &launcher.event.arguments;
        for (size_t k = 0; k < IR_LAUNCH_ARGUMENTS; k++)
            PUSH(builder->arena, *all,
                 launcher.operands[k] ? launcher.operands[k] : term_constant(builder->terms, SHAPE_LONG, 0));
        FOR_EACH (argument, launcher.arguments)
            PUSH(builder->arena, *all, *argument);
        emit_launch(builder, launcher.event);
        return term_constant(builder->terms, call->result, 0);
    }
    return NULL;
}

Term *evaluate_launch(Builder *builder, const IrExpr *expr) {
    Event event = {0};
    for (size_t i = 0; i < expr->operand_count; i++)
        PUSH(builder->arena, event.arguments, evaluate(builder, expr->operands[i]));
    builder->position = expr->position;
    emit_launch(builder, event);
    return term_constant(builder->terms, SHAPE_INT, 0);
}
