// A device lambda or functor that Thrust, CUB or a launcher with no body is given runs as a kernel that is out of
// sight. This writes that kernel:
//
//     thrust::for_each(first, last, f);   =>   __global__ void k(F f, T *items) { f(items[index]); }
//
// test_functors.py has the tests.
#include "analyzer/base/text.h"
#include "analyzer/model/select/survey.h"

typedef struct Finder {
    Survey *survey;
    Arena *arena;
    Map operators; // from a lambda's type, or the name of a class, to its device operator()
    Map has_kernel;
    IrPosition position; // of what is being written
} Finder;

static const IrType index_type = {IR_INTEGER, "unsigned", 4}, void_type = {IR_VOID, "void", 1};

static const IrExpr *node(Finder *finder, IrExpr expr, size_t count, const IrExpr *const *operands) {
    expr.position = finder->position;
    expr.operand_count = count;
    expr.operands =
        count ? (const IrExpr **)arena_copy(finder->arena, (const void *)operands, count * sizeof *operands) : NULL;
    return arena_copy(finder->arena, &expr, sizeof expr);
}

static const IrExpr *unary(Finder *finder, IrExprKind kind, const IrType *type, const IrExpr *operand) {
    return node(finder, (IrExpr){kind, .type = type}, 1, &operand);
}

static const IrExpr *builtin(Finder *finder, IrBuiltin which) {
    return node(finder, (IrExpr){IR_BUILTIN, .builtin = which, .type = &index_type}, 0, NULL);
}

static const IrExpr *thread_in_grid(Finder *finder) {
    const IrExpr *factors[] = {builtin(finder, IR_BLOCK_INDEX), builtin(finder, IR_BLOCK_DIM)};
    const IrExpr *parts[] = {node(finder, (IrExpr){IR_BINARY, IR_MULTIPLY, .type = &index_type}, 2, factors),
                             builtin(finder, IR_THREAD_INDEX)};
    return node(finder, (IrExpr){IR_BINARY, IR_ADD, .type = &index_type}, 2, parts);
}

static const IrType *pointer_to(Finder *finder, const IrType *type) {
    return arena_copy(finder->arena, &(IrType){IR_POINTER, "", 8, .element = type}, sizeof(IrType));
}

// Returns the address of the new parameter.
static const IrExpr *add_parameter(Finder *finder, IrFunction *kernel, const char *name, const IrType *type) {
    const IrVariable *variable =
        arena_copy(finder->arena, &(IrVariable){name, type, IR_AUTOMATIC, finder->position}, sizeof *variable);
    PUSH(finder->arena, kernel->parameters, variable);
    return node(finder, (IrExpr){IR_ADDRESS, .type = pointer_to(finder, type), .variable = variable}, 0, NULL);
}

// Each thread gets its own element of an array that the kernel is given.
static const IrExpr *element_for(Finder *finder, IrFunction *kernel, const IrVariable *parameter, const IrExpr *index) {
    const IrType *type = parameter->type->is_reference ? parameter->type->element : parameter->type;
    const IrType *array = pointer_to(finder, type);
    const IrExpr *parts[] = {unary(finder, IR_LOAD, array, add_parameter(finder, kernel, parameter->name, array)),
                             index};
    const IrExpr *address = node(finder, (IrExpr){IR_INDEX, .type = type}, 2, parts);
    return parameter->type->is_reference ? address : unary(finder, IR_LOAD, type, address);
}

static const IrStmt *statement(Finder *finder, IrStmt *block, IrStmt made) {
    made.position = finder->position;
    const IrStmt *copy = arena_copy(finder->arena, &made, sizeof made);
    PUSH(finder->arena, block->statements, copy);
    return copy;
}

static const IrExpr *index_for(Finder *finder, IrStmt *body, const IrVariable *parameter, const IrExpr *index) {
    if (!parameter->type->is_reference)
        return unary(finder, IR_CAST, parameter->type, index);
    const IrType *type = parameter->type->element;
    const IrVariable *copy =
        arena_copy(finder->arena, &(IrVariable){"", type, IR_AUTOMATIC, finder->position}, sizeof *copy);
    statement(finder, body, (IrStmt){IR_DECLARE, .variable = copy});
    const IrExpr *parts[] = {node(finder, (IrExpr){IR_ADDRESS, .type = parameter->type, .variable = copy}, 0, NULL),
                             unary(finder, IR_CAST, type, index)};
    return node(finder, (IrExpr){IR_STORE, .type = type}, 2, parts);
}

static bool uses_shared_memory(Finder *finder, IrFunction *functor) {
    Trace *trace = trace_build(&finder->survey->program->context, functor, false);
    bool is_used = false;
    FOR_EACH (event, trace->events)
        is_used |= (*event)->space == SPACE_SHARED;
    trace_destroy(trace);
    return is_used;
}

static bool can_be_index(const IrType *type) {
    type = type->is_reference ? type->element : type;
    return type->kind == IR_INTEGER || type->kind == IR_OPAQUE;
}

static IrFunction *kernel_for(Finder *finder, IrFunction *functor, bool takes_index) {
    finder->position = functor->position;
    IrFunction *kernel = NEW(finder->arena, IrFunction);
    *kernel = (IrFunction){functor->name,     functor->qualified_name, functor->position,  .is_kernel = true,
                           .is_device = true, .result = &void_type,    .is_lowered = true, .module = functor->module};
    const IrType *closure = functor->parameters.items[0]->type->element;
    if (functor->role != IR_LAMBDA)
        kernel->name = strrchr(closure->name, ':') ? strrchr(closure->name, ':') + 1 : closure->name;
    IrStmt *body = arena_copy(finder->arena, &(IrStmt){IR_BLOCK, .position = finder->position}, sizeof *body);
    // Threads that share memory are a team, and the index is the place in it.
    const IrExpr *index =
        uses_shared_memory(finder, functor) ? builtin(finder, IR_THREAD_INDEX) : thread_in_grid(finder);
    VECTOR(const IrExpr *) arguments = {0};
    PUSH(finder->arena, arguments, add_parameter(finder, kernel, "", closure));
    for (size_t i = 1; i < functor->parameters.count; i++) {
        const IrVariable *parameter = functor->parameters.items[i];
        PUSH(finder->arena, arguments,
             i == 1 && takes_index && can_be_index(parameter->type) ? index_for(finder, body, parameter, index)
                                                                    : element_for(finder, kernel, parameter, index));
    }
    IrExpr call = {IR_CALL, .type = functor->result, .function = functor};
    statement(finder, body, (IrStmt){IR_EVALUATE, .expr = node(finder, call, arguments.count, arguments.items)});
    kernel->body = body;
    return kernel;
}

// Whether `test` holds for the expression or any part of it.
static bool any_part(Finder *finder, const IrExpr *expr, bool (*test)(Finder *, const IrExpr *));

static bool any_part_of(Finder *finder, const IrStmt *stmt, bool (*test)(Finder *, const IrExpr *)) {
    if (!stmt)
        return false;
    bool holds = any_part(finder, stmt->expr, test) || any_part_of(finder, stmt->then_branch, test) ||
                 any_part_of(finder, stmt->else_branch, test);
    for (size_t i = 0; !holds && i < stmt->statements.count; i++)
        holds = any_part_of(finder, stmt->statements.items[i], test);
    return holds;
}

static bool any_part(Finder *finder, const IrExpr *expr, bool (*test)(Finder *, const IrExpr *)) {
    bool holds = expr && (test(finder, expr) || any_part_of(finder, expr->body, test));
    for (size_t i = 0; expr && !holds && i < expr->operand_count; i++)
        holds = any_part(finder, expr->operands[i], test);
    return holds;
}

static bool is_host_policy(Finder *finder, const IrExpr *expr) {
    (void)finder;
    return expr->variable && expr->variable->position.file->origin == IR_MODELLED &&
           (string_equals(expr->variable->name, "host") || string_equals(expr->variable->name, "seq"));
}

static bool is_one(Finder *finder, const IrExpr *expr) {
    (void)finder;
    return expr->kind == IR_INTEGER_CONSTANT && expr->integer == 1;
}

static bool is_other_number(Finder *finder, const IrExpr *expr) {
    return expr->type->kind == IR_INTEGER && expr->kind != IR_CAST && !is_one(finder, expr);
}

static const IrType *type_given(const IrExpr *operand) {
    return operand->type->kind == IR_POINTER && operand->kind != IR_INDEX ? operand->type->element : operand->type;
}

static bool has_name(const IrExpr *operand, const char *part) {
    return type_given(operand)->name && strstr(type_given(operand)->name, part);
}

// With no policy, Thrust runs where its first iterator points, and a plain pointer is the host's.
static bool runs_on_device(Finder *finder, const IrExpr *call, const IrFunction *functor) {
    const IrExpr *first = call->operands[0];
    if (!functor->is_host || !string_starts_with(call->function->qualified_name, "thrust::"))
        return true;
    return !any_part(finder, first, is_host_policy) && first->type->kind != IR_POINTER &&
           !has_name(first, "__normal_iterator") && !has_name(first, "std::");
}

static bool counts_items(const IrExpr *call) {
    bool counts = string_equals(call->function->name, "tabulate") || string_equals(call->function->name, "Bulk");
    for (size_t i = 0; i < call->operand_count && i < 3; i++)
        counts |= has_name(call->operands[i], "counting_iterator");
    return counts;
}

static void take_operand(Finder *finder, const IrExpr *call, size_t position, bool is_library) {
    const IrType *type = type_given(call->operands[position]);
    IrFunction *functor = map_get_pointer(&finder->operators, type);
    functor = functor || !type->name ? functor : map_get_string(&finder->operators, type->name);
    if (!functor || map_get_pointer(&finder->has_kernel, functor) || !ir_function_body(functor->module, functor))
        return;
    // `for_each_n(first, 1, f)` is how one thread is started. A class with an operator() that gives something, or that
    // takes nothing, may be an array or a single task to a function that we know nothing of.
    const IrExpr *count = position ? call->operands[position - 1] : NULL;
    if (is_library ? !runs_on_device(finder, call, functor) ||
                         (any_part(finder, count, is_one) && !any_part(finder, count, is_other_number))
                   : functor->parameters.count < 2 || (functor->role != IR_LAMBDA && functor->result->kind != IR_VOID))
        return;
    survey_flag(finder->survey, &finder->has_kernel, functor);
    IrFunction *kernel = kernel_for(finder, functor, !is_library || counts_items(call));
    Family *family = family_of(finder->survey, pattern_of(functor));
    family->definition.function = family->instances.count ? family->definition.function : kernel;
    family->is_functor = true;
    family->is_launcher_unseen = !is_library;
    PUSH(finder->arena, family->instances, kernel);
}

static bool take_call(Finder *finder, const IrExpr *expr) {
    IrFunction *callee = expr->kind == IR_CALL ? expr->function : NULL;
    if (!callee || callee->role > IR_METHOD)
        return false;
    bool is_library = callee->position.file->origin == IR_MODELLED && !string_starts_with(callee->name, "make_") &&
                      (string_starts_with(callee->qualified_name, "thrust::") ||
                       string_starts_with(callee->qualified_name, "cub::Device"));
    bool may_be_unseen = callee->is_unresolved || callee->position.file->origin == IR_PROJECT;
    if (is_library ? callee->role == IR_PLAIN_FUNCTION : may_be_unseen && !ir_function_body(callee->module, callee))
        for (size_t i = callee->role == IR_METHOD; i < expr->operand_count; i++)
            take_operand(finder, expr, i, is_library);
    return false;
}

static void list_operator(Finder *finder, IrFunction *function) {
    static const char suffix[] = "::operator()";
    const char *name = function->qualified_name;
    if (function->role == IR_LAMBDA && ir_function_body(function->module, function) && function->parameters.count)
        map_put_pointer(finder->arena, &finder->operators, function->parameters.items[0]->type->element, function);
    else if (function->role == IR_METHOD && string_ends_with(name, suffix))
        *map_slot(finder->arena, &finder->operators, name, strlen(name) - strlen(suffix)) = function;
}

void add_functor_kernels(Survey *survey) {
    Finder finder = {survey, survey->program->arena};
    FOR_EACH (function, survey->reached)
        if ((*function)->is_device && (*function)->position.file->origin == IR_PROJECT)
            list_operator(&finder, *function);
    FOR_EACH (function, survey->reached)
        if (finder.operators.count && (*function)->is_host && (*function)->position.file->origin == IR_PROJECT)
            any_part_of(&finder, (*function)->body, take_call);
}
