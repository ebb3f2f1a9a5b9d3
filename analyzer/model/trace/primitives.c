// What a call does whose function is in the table of intrinsics.
#include "analyzer/base/text.h"
#include "analyzer/model/knowledge/intrinsics.h"
#include "analyzer/model/trace/builder.h"

static Term *argument(const Call *call, size_t index) {
    return index < call->arguments.count ? call->arguments.items[index] : NULL;
}

static const IrType *argument_type(const Call *call, size_t index) {
    return call->expr && call->expr->function ? call->expr->operands[index]->type : NULL;
}

static Shape pointee(const Call *call, size_t index) {
    const IrType *type = argument_type(call, index);
    return type && type->kind == IR_POINTER ? shape_of_type(type->element) : SHAPE_INT;
}

static Term *nothing(Builder *builder, const Call *call, const Intrinsic *row) {
    (void)row;
    return term_constant(builder->terms, call->result, 0);
}

static Term *identity(Builder *builder, const Call *call, const Intrinsic *row) {
    (void)row;
    return term_convert(builder->terms, call->result, argument(call, 0));
}

static void read_ordering(const Call *call, size_t first, Event *event) {
    static const Order orders[] = {ORDER_RELAXED, ORDER_ACQUIRE, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_BOTH};
    static const Scope scopes[] = {SCOPE_SYSTEM, SCOPE_DEVICE, SCOPE_BLOCK, SCOPE_THREAD, SCOPE_CLUSTER};
    const Term *order = argument(call, first), *scope = argument(call, first + 1);
    event->order = term_is_constant(order) && (uint64_t)order->value < 5 ? orders[order->value] : ORDER_BOTH;
    event->scope = SCOPE_SYSTEM;
    if (term_is_constant(scope) && (uint64_t)scope->value < 5)
        event->scope = scopes[scope->value];
}

const char *spelling_of_call(const Builder *builder, const char *name) {
    for (const Frame *frame = builder->frame; frame && frame->function->position.file->origin != IR_PROJECT;
         frame = frame->caller)
        name = frame->function->name;
    // Our headers put this before the names of the compiler's own functions.
    return string_starts_with(name, "__csc_builtin") ? name + strlen("__csc_builtin") : name;
}

static const char *spelling_of(const Builder *builder, const Call *call) {
    return spelling_of_call(builder, call->function->name);
}

Event *emit_in_known_space(Builder *builder, Event event) {
    Event *emitted = emit_access(builder, event);
    emitted->space = event.space ? event.space : emitted->space;
    return emitted;
}

void set_extent(Builder *builder, Event *event, Term *bytes) {
    enum { LARGEST_RUN = 1 << 20 };
    bool is_fixed = term_is_constant(bytes) && bytes->value > 0 && bytes->value <= LARGEST_RUN;
    event->size = is_fixed ? bytes->value : 1;
    event->pattern = is_fixed ? NULL : arena_copy(builder->arena, &(Pattern){bytes}, sizeof(Pattern));
}

Term *emit_atomic(Builder *builder, Event event, Shape shape) {
    event.size = shape.size;
    event.value = event.value ? term_convert(builder->terms, shape, event.value) : NULL;
    event.expected = event.expected ? term_convert(builder->terms, shape, event.expected) : NULL;
    Event *emitted = emit_in_known_space(builder, event);
    if (emitted->space != SPACE_LOCAL)
        return event.kind == EVENT_STORE ? event.value : give_result(builder, emitted, shape);
    if (event_writes(emitted))
        poke(builder, event.address, guess(builder, shape, "atomic"));
    return guess(builder, shape, "atomic");
}

static Term *atomic(Builder *builder, const Call *call, const Intrinsic *row) {
    Event event = {row->arguments == 1 ? EVENT_LOAD
                   : row->detail       ? EVENT_ATOMIC
                                       : EVENT_STORE,
                   .spelling = spelling_of(builder, call),
                   .address = argument(call, 0),
                   .access = ACCESS_ATOMIC,
                   .action = (Action)row->detail,
                   .scope = SCOPE_DEVICE};
    event.value = row->arguments > 1 ? argument(call, row->arguments - 1) : NULL;
    event.expected = row->arguments > 2 ? argument(call, 1) : NULL;
    if (row->has_ordering)
        read_ordering(call, row->arguments, &event);
    else if (string_ends_with(call->function->name, "_block"))
        event.scope = SCOPE_BLOCK;
    else if (string_ends_with(call->function->name, "_system"))
        event.scope = SCOPE_SYSTEM;
    return emit_atomic(builder, event, pointee(call, 0));
}

static Term *hinted_access(Builder *builder, const Call *call, const Intrinsic *row) {
    size_t before = builder->trace->events.count;
    Term *value = argument(call, 1);
    if (row->arguments == 2)
        store(builder, argument(call, 0), value, pointee(call, 0), ACCESS_HINTED);
    else
        value = load(builder, argument(call, 0), pointee(call, 0), ACCESS_HINTED);
    if (builder->trace->events.count > before)
        builder->trace->events.items[before]->spelling = row->name;
    return value;
}

// Runs of bytes: (address, size) or, for a copy or a fill, (address, source or byte, size).
static Term *run_access(Builder *builder, const Call *call, const Intrinsic *row) {
    Term *address = argument(call, 0), *value = row->arguments == 3 ? argument(call, 1) : thread_rank(builder);
    Event event = {EVENT_ASYNC_COPY, .spelling = spelling_of(builder, call), .address = address};
    set_extent(builder, &event, argument(call, row->arguments - 1));
    if (event.pattern && builder->trace->is_host)
        return NULL;
    if (event.pattern && row->detail == EVENT_ASYNC_COPY) {
        Event read = event;
        read.kind = EVENT_ASYNC_READ;
        read.address = value;
        emit_access(builder, read);
        emit_access(builder, event);
        return address;
    }
    bool is_shared = space_of_address(builder, address) != SPACE_LOCAL ||
                     (value->base && space_of_address(builder, value) != SPACE_LOCAL);
    // A size that only lacks a template argument is checked in the instantiations.
    if (event.pattern && row->arguments == 3 && is_shared &&
        !term_without_conversions(event.pattern->bytes)->is_compile_time)
        give_up(builder, CAUSE_NOT_MODELLED,
                "the size of this '%s' is not a constant, and only its first byte is checked", event.spelling);
    Shape shape = {FORM_BYTES, (int32_t)event.size};
    if (row->detail == EVENT_LOAD)
        return load(builder, address, shape, ACCESS_PLAIN);
    if (value->shape.form == FORM_POINTER)
        value = load(builder, value, shape, ACCESS_PLAIN);
    else
        value = term_is_constant(value) && !value->value
                    ? term_constant(builder->terms, shape, 0)
                    : term_unknown(builder->terms, TERM_OPAQUE, shape, row->name, &value, 1);
    event.value = value;
    event.pattern = NULL;
    event.kind = (EventKind)row->detail;
    event.is_by_warp = row->scope == SCOPE_WARP;
    if (event.kind == EVENT_ASYNC_COPY || event.is_by_warp)
        emit_access(builder, event);
    else
        store(builder, address, value, shape, ACCESS_PLAIN);
    return address;
}

static Term *fence(Builder *builder, const Call *call, const Intrinsic *row) {
    Event event = {EVENT_FENCE, .spelling = spelling_of(builder, call), .scope = row->scope, .order = ORDER_BOTH};
    if (row->has_ordering)
        read_ordering(call, 0, &event);
    emit(builder, event);
    return nothing(builder, call, row);
}

static Term *barrier(Builder *builder, const Call *call, const Intrinsic *row) {
    Event event = {EVENT_BARRIER, .spelling = spelling_of(builder, call), .action = (Action)row->detail,
                   .scope = row->scope, .value = row->detail ? argument(call, 0) : NULL};
    event.width = row->has_width ? argument(call, 0) : NULL;
    if (term_is_constant(event.width) && event.width->value == 0)
        event.width = NULL;
    return give_result(builder, emit(builder, event), call->result);
}

// (object, count or phase, order, scope)
static Term *mbarrier(Builder *builder, const Call *call, const Intrinsic *row) {
    Event event = {EVENT_MBARRIER,
                   .spelling = spelling_of(builder, call),
                   .address = argument(call, 0),
                   .size = 8,
                   .action = (Action)row->detail,
                   .scope = SCOPE_BLOCK,
                   .is_token = row->takes_token};
    event.order = event.action == MBARRIER_ARRIVE_AFTER ? ORDER_RELEASE : ORDER_RELAXED;
    *(event.action == MBARRIER_WAIT || event.action == MBARRIER_TEST ? &event.value : &event.count) = argument(call, 1);
    if (row->has_ordering)
        read_ordering(call, row->arguments, &event);
    if (builder->trace->is_host)
        return guess(builder, call->result, row->name);
    Event *emitted = emit_access(builder, event);
    if (emitted->space == SPACE_GLOBAL && event.scope > SCOPE_BLOCK)
        give_up(builder, CAUSE_NOT_MODELLED, "which threads a barrier in global memory orders is not followed");
    return call->function->result->kind == IR_VOID ? nothing(builder, call, row)
                                                   : give_result(builder, emitted, call->result);
}

static Term *unmodelled(Builder *builder, const Call *call, const Intrinsic *row) {
    if (!builder->trace->is_host)
        give_up(builder, CAUSE_NOT_MODELLED, "what '%s' does is not modelled", spelling_of(builder, call));
    return nothing(builder, call, row);
}

static Term *spell_in_ptx(Builder *builder, const Call *call, const Intrinsic *row) {
    // __hadd also adds halves.
    if (row->arguments && (call->result.form == FORM_BYTES || call->result.form == FORM_FLOAT))
        return NULL;
    char *typed = strchr(row->ptx, '?') ? arena_strdup(builder->arena, row->ptx) : NULL;
    for (char *at = typed; at && (at = strchr(at, '?'));)
        *at = call->result.form == FORM_UNSIGNED ? 'u' : 's';
    return call_as_ptx(builder, call, typed ? typed : row->ptx);
}

static Term *simple_event(Builder *builder, const Call *call, const Intrinsic *row) {
    emit(builder, (Event){(EventKind)row->detail, .spelling = spelling_of(builder, call), .scope = row->scope,
                          .value = row->arguments ? argument(call, 0) : NULL});
    return nothing(builder, call, row);
}

Term *emit_collective(Builder *builder, Event event, Shape shape) {
    event.kind = EVENT_COLLECTIVE;
    return give_result(builder, emit(builder, event), shape);
}

static Term *collective(Builder *builder, const Call *call, const Intrinsic *row) {
    size_t first = row->has_mask;
    Event event = {.spelling = spelling_of(builder, call),
                   .action = (Action)row->detail,
                   .mask = row->has_mask ? argument(call, 0) : NULL,
                   .value = argument(call, first)};
    if (event.action == WARP_SYNC && !event.mask)
        event.mask = term_constant(builder->terms, SHAPE_UNSIGNED, -1);
    if (!event_is_shuffle(&event)) {
        event.width = row->has_width ? argument(call, 1) : NULL;
        return emit_collective(builder, event, call->result);
    }
    event.lane = argument(call, first + 1);
    event.width = argument(call, first + 2);
    return emit_collective(builder, event, event.value->shape);
}

Term *thread_rank(Builder *builder) {
    return term_intern(builder->terms, (Term){TERM_BUILTIN, .shape = SHAPE_UNSIGNED, .value = BUILTIN_RANK});
}

static Term *rank(Builder *builder, const Call *call, const Intrinsic *row) {
    (void)call;
    return term_intern(builder->terms, (Term){TERM_BUILTIN, .shape = SHAPE_UNSIGNED, .value = row->detail});
}

static Term *unknown_value(Builder *builder, const Call *call, const Intrinsic *row) {
    Term *operands[] = {thread_rank(builder), number_of_place(builder, current_site(builder).position)};
    if (row->detail == TERM_GUESS)
        return term_unknown(builder->terms, TERM_GUESS, call->result, row->name, operands, 1);
    // What is taken out of opaque bytes counts as data.
    Term *bytes =
        term_unknown(builder->terms, TERM_OPAQUE, (Shape){FORM_BYTES, call->result.size}, row->name, operands, 2);
    return call->result.form == FORM_BYTES
               ? bytes
               : term_unknown(builder->terms, TERM_OPAQUE, call->result, row->name, &bytes, 1);
}

static Term *assume(Builder *builder, const Call *call, const Intrinsic *row) {
    Branch branch = branch_begin(builder, term_not(builder->terms, argument(call, 0)));
    emit_stop(builder);
    branch_end(builder, &branch);
    return nothing(builder, call, row);
}

static Term *arithmetic(Builder *builder, const Call *call, const Intrinsic *row) {
    Terms *terms = builder->terms;
    Operation operation = (Operation)row->detail;
    Term *left = argument(call, 0), *right = argument(call, 1);
    if (call->arguments.count != row->arguments || left->shape.form == FORM_BYTES)
        return NULL;
    if (!right)
        return term_unary(terms, operation, call->result.form == FORM_ANY ? left->shape : call->result, left);
    if (left->shape.form == FORM_POINTER) {
        // std::min and std::max take and return references.
        Term *first = load(builder, left, pointee(call, 0), ACCESS_PLAIN);
        Term *is_less =
            term_binary(terms, OP_LESS, SHAPE_BOOL, first, load(builder, right, pointee(call, 0), ACCESS_PLAIN));
        return operation == OP_MIN ? term_select(terms, is_less, left, right)
                                   : term_select(terms, is_less, right, left);
    }
    Shape shape = call->result.form != FORM_ANY     ? call->result
                  : right->shape.form == FORM_FLOAT ? right->shape
                                                    : left->shape;
    return term_binary(terms, operation, shape, term_convert(terms, shape, left), term_convert(terms, shape, right));
}

static Term *pack(Builder *builder, Shape shape, Term *const *members, size_t count) {
    Term *record = term_constant(builder->terms, shape, 0);
    for (size_t i = 0; i < count; i++)
        record = term_insert(builder->terms, record, (int64_t)i * members[0]->shape.size, members[i]);
    return record;
}

static Term *construct_dim3(Builder *builder, const Call *call, const Intrinsic *row) {
    Term *axes[3], *first = argument(call, 1);
    if (first && (first->shape.form == FORM_BYTES || first->shape.form == FORM_POINTER)) {
        Shape shape = {FORM_BYTES, 12};
        poke(builder, argument(call, 0),
             first->shape.form == FORM_BYTES ? first : load(builder, first, shape, ACCESS_PLAIN));
        return nothing(builder, call, row);
    }
    for (size_t axis = 0; axis < 3; axis++) {
        Term *size = argument(call, 1 + axis);
        axes[axis] =
            term_convert(builder->terms, SHAPE_UNSIGNED, size ? size : term_constant(builder->terms, SHAPE_INT, 1));
    }
    poke(builder, argument(call, 0), pack(builder, (Shape){FORM_BYTES, 12}, axes, 3));
    return nothing(builder, call, row);
}

static Term *swap(Builder *builder, const Call *call, const Intrinsic *row) {
    Shape shape = pointee(call, 0);
    if (argument(call, 0)->shape.form != FORM_POINTER || argument(call, 1)->shape.form != FORM_POINTER)
        return NULL;
    Term *first = load(builder, argument(call, 0), shape, ACCESS_PLAIN);
    Term *second = load(builder, argument(call, 1), pointee(call, 1), ACCESS_PLAIN);
    store(builder, argument(call, 0), term_convert(builder->terms, shape, second), shape, ACCESS_PLAIN);
    if (row->detail)
        store(builder, argument(call, 1), first, shape, ACCESS_PLAIN);
    return first;
}

typedef Term *Handler(Builder *builder, const Call *call, const Intrinsic *row);

// A handler returns NULL where the arguments show that the function only shares the name.
static Handler *const handlers[INTRINSIC_FAMILY_COUNT] = {
    [INTRINSIC_ATOMIC] = atomic,
    [INTRINSIC_HINTED_ACCESS] = hinted_access,
    [INTRINSIC_RUN_ACCESS] = run_access,
    [INTRINSIC_EVENT] = simple_event,
    [INTRINSIC_FENCE] = fence,
    [INTRINSIC_BARRIER] = barrier,
    [INTRINSIC_COLLECTIVE] = collective,
    [INTRINSIC_BUILTIN] = rank,
    [INTRINSIC_UNKNOWN] = unknown_value,
    [INTRINSIC_ARITHMETIC] = arithmetic,
    [INTRINSIC_IDENTITY] = identity,
    [INTRINSIC_ASSUME] = assume,
    [INTRINSIC_SWAP] = swap,
    [INTRINSIC_NOTHING] = nothing,
    [INTRINSIC_MBARRIER] = mbarrier,
    [INTRINSIC_UNMODELLED] = unmodelled,
    [INTRINSIC_PTX] = spell_in_ptx,
};

// make_int2 and its relatives.
static bool is_vector_maker(const Call *call) {
    const char *name = call->function->name;
    size_t count = call->arguments.count;
    return string_starts_with(name, "make_") && count && name[strlen(name) - 1] == (char)('0' + count) &&
           call->result.form == FORM_BYTES && call->result.size == (int32_t)count * argument(call, 0)->shape.size;
}

// Another library's `exchange` or `min` is what its body says, and so is that of one that we model.
static bool only_shares_the_name(Builder *builder, IrFunction *function, bool is_standard) {
    bool is_global = string_equals(function->name, function->qualified_name);
    if (function->position.file->origin == IR_MODELLED && !is_global)
        return true;
    return !builder->trace->is_host && (is_standard || !is_global) &&
           !is_in_standard_library(function->qualified_name) && ir_function_body(builder->context->module, function);
}

Term *call_primitive(Builder *builder, const Call *call) {
    IrFunction *function = call->function;
    if (function->role >= IR_CONSTRUCTOR && function->role <= IR_MOVE_CONSTRUCTOR &&
        string_equals(function->name, "dim3"))
        return construct_dim3(builder, call, NULL);
    if (function->role != IR_PLAIN_FUNCTION)
        return NULL;
    if (is_vector_maker(call) && !only_shares_the_name(builder, function, false))
        return pack(builder, call->result, call->arguments.items, call->arguments.count);
    const Intrinsic *row = intrinsic_named(function->name);
    if (!row || call->arguments.count < row->arguments || only_shares_the_name(builder, function, row->is_standard))
        return NULL;
    return handlers[row->family](builder, call, row);
}
