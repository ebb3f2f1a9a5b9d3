// The table of functions that the model knows by name, and what each kind of them does.
// Libraries such as cooperative groups and CUB are written in terms of these, under analyzer/frontend/headers/modelled.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/builder.h"

typedef struct Primitive Primitive;
typedef Term *Handler(Builder *builder, const Call *call, const Primitive *row);

struct Primitive {
    const char *name;
    Handler *handler;
    size_t arguments; // at least
    int detail;       // an Action, an Operation or an EventKind, as the handler needs
    Scope scope;
    bool has_more; // atomics: an order and a scope follow the operands; collectives: a mask comes first
};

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

static Term *nothing(Builder *builder, const Call *call, const Primitive *row) {
    (void)row;
    return term_constant(builder->terms, call->result, 0);
}

static Term *identity(Builder *builder, const Call *call, const Primitive *row) {
    (void)row;
    return term_convert(builder->terms, call->result, argument(call, 0));
}

static void read_ordering(const Call *call, size_t first, Event *event) {
    static const Order orders[] = {ORDER_RELAXED, ORDER_ACQUIRE, ORDER_ACQUIRE, ORDER_RELEASE, ORDER_BOTH};
    static const Scope ours[] = {SCOPE_SYSTEM, SCOPE_DEVICE, SCOPE_BLOCK, SCOPE_THREAD, SCOPE_CLUSTER};
    static const Scope nvidias[] = {SCOPE_THREAD, SCOPE_BLOCK, SCOPE_CLUSTER, SCOPE_DEVICE, SCOPE_SYSTEM};
    const Term *order = argument(call, first), *scope = argument(call, first + 1);
    event->order = term_is_constant(order) && (uint64_t)order->value < 5 ? orders[order->value] : ORDER_BOTH;
    event->scope = SCOPE_SYSTEM;
    if (term_is_constant(scope) && (uint64_t)scope->value < 5)
        event->scope = (string_starts_with(call->function->name, "__nv_") ? nvidias : ours)[scope->value];
}

// The name that the user wrote: that of the outermost library call.
static const char *spelling_of(const Builder *builder, const Call *call) {
    const char *name = call->function->name;
    for (const Frame *frame = builder->frame; frame && frame->function->position.file->origin != IR_PROJECT;
         frame = frame->caller)
        name = frame->function->name;
    return name;
}

Term *emit_atomic(Builder *builder, Event event, Shape shape) {
    event.size = shape.size;
    event.value = event.value ? term_convert(builder->terms, shape, event.value) : NULL;
    event.expected = event.expected ? term_convert(builder->terms, shape, event.expected) : NULL;
    Event *emitted = emit_access(builder, event);
    if (emitted->space != SPACE_LOCAL)
        return event.kind == EVENT_STORE ? event.value : give_result(builder, emitted, shape);
    if (event_writes(emitted))
        poke(builder, event.address, guess(builder, shape, "atomic"));
    return guess(builder, shape, "atomic");
}

static Term *atomic(Builder *builder, const Call *call, const Primitive *row) {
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
    if (row->has_more)
        read_ordering(call, row->arguments, &event);
    else if (string_ends_with(call->function->name, "_block"))
        event.scope = SCOPE_BLOCK;
    else if (string_ends_with(call->function->name, "_system"))
        event.scope = SCOPE_SYSTEM;
    return emit_atomic(builder, event, pointee(call, 0));
}

static Term *hinted_access(Builder *builder, const Call *call, const Primitive *row) {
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
static Term *bulk_access(Builder *builder, const Call *call, const Primitive *row) {
    enum { LARGEST_RUN = 1 << 20 };
    Term *address = argument(call, 0), *size = argument(call, row->arguments - 1);
    bool is_known = term_is_constant(size) && size->value > 0 && size->value <= LARGEST_RUN;
    if (builder->trace->is_host && !is_known)
        return NULL;
    Shape shape = {FORM_BYTES, is_known ? (int32_t)size->value : 1};
    if (row->detail == EVENT_LOAD)
        return load(builder, address, shape, ACCESS_PLAIN);
    Term *value = row->arguments == 3 ? argument(call, 1) : thread_rank(builder);
    if (row->arguments == 3 && value->shape.form == FORM_POINTER)
        value = load(builder, value, shape, ACCESS_PLAIN);
    else
        value = term_is_constant(value) && !value->value
                    ? term_constant(builder->terms, shape, 0)
                    : term_unknown(builder->terms, TERM_OPAQUE, shape, row->name, &value, 1);
    if (row->detail == EVENT_ASYNC_COPY)
        emit_access(builder, (Event){EVENT_ASYNC_COPY, .spelling = spelling_of(builder, call), .address = address,
                                     .size = shape.size, .value = value});
    else
        store(builder, address, value, shape, ACCESS_PLAIN);
    return address;
}

static Term *fence(Builder *builder, const Call *call, const Primitive *row) {
    Event event = {EVENT_FENCE, .spelling = spelling_of(builder, call), .scope = row->scope, .order = ORDER_BOTH};
    if (row->has_more)
        read_ordering(call, 0, &event);
    emit(builder, event);
    return nothing(builder, call, row);
}

static Term *barrier(Builder *builder, const Call *call, const Primitive *row) {
    Event event = {EVENT_BARRIER, .spelling = spelling_of(builder, call), .action = (Action)row->detail,
                   .scope = row->scope, .value = row->detail ? argument(call, 0) : NULL};
    event.width = row->has_more ? argument(call, 0) : NULL;
    if (term_is_constant(event.width) && event.width->value == 0)
        event.width = NULL;
    return give_result(builder, emit(builder, event), call->result);
}

static Term *simple_event(Builder *builder, const Call *call, const Primitive *row) {
    emit(builder, (Event){(EventKind)row->detail, .spelling = spelling_of(builder, call), .scope = row->scope,
                          .value = row->arguments ? argument(call, 0) : NULL});
    return nothing(builder, call, row);
}

Term *emit_collective(Builder *builder, Event event, Shape shape) {
    event.kind = EVENT_COLLECTIVE;
    return give_result(builder, emit(builder, event), shape);
}

static Term *collective(Builder *builder, const Call *call, const Primitive *row) {
    size_t first = row->has_more;
    Event event = {.spelling = spelling_of(builder, call),
                   .action = (Action)row->detail,
                   .mask = row->has_more ? argument(call, 0) : NULL,
                   .value = argument(call, first)};
    if (event.action == WARP_SYNC && !event.mask)
        event.mask = term_constant(builder->terms, SHAPE_UNSIGNED, -1);
    if (!event_is_shuffle(&event)) {
        event.width = row->arguments == 2 && !row->has_more ? argument(call, 1) : NULL;
        return emit_collective(builder, event, call->result);
    }
    event.lane = argument(call, first + 1);
    event.width = argument(call, first + 2);
    return emit_collective(builder, event, event.value->shape);
}

Term *thread_rank(Builder *builder) {
    return term_intern(builder->terms, (Term){TERM_BUILTIN, .shape = SHAPE_UNSIGNED, .value = BUILTIN_RANK});
}

static Term *rank(Builder *builder, const Call *call, const Primitive *row) {
    (void)call;
    return term_intern(builder->terms, (Term){TERM_BUILTIN, .shape = SHAPE_UNSIGNED, .value = row->detail});
}

static Term *unknown_value(Builder *builder, const Call *call, const Primitive *row) {
    Term *operands[] = {thread_rank(builder),
                        term_constant(builder->terms, SHAPE_LONG, current_site(builder).position.offset)};
    if (row->detail == TERM_GUESS)
        return term_unknown(builder->terms, TERM_GUESS, call->result, row->name, operands, 1);
    // What is taken out of opaque bytes counts as data.
    Term *bytes =
        term_unknown(builder->terms, TERM_OPAQUE, (Shape){FORM_BYTES, call->result.size}, row->name, operands, 2);
    return call->result.form == FORM_BYTES
               ? bytes
               : term_unknown(builder->terms, TERM_OPAQUE, call->result, row->name, &bytes, 1);
}

static Term *assume(Builder *builder, const Call *call, const Primitive *row) {
    Branch branch = branch_begin(builder, term_not(builder->terms, argument(call, 0)));
    emit_stop(builder);
    branch_end(builder, &branch);
    return nothing(builder, call, row);
}

static Term *arithmetic(Builder *builder, const Call *call, const Primitive *row) {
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

static Term *construct_dim3(Builder *builder, const Call *call, const Primitive *row) {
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

static Term *swap(Builder *builder, const Call *call, const Primitive *row) {
    Shape shape = pointee(call, 0);
    if (argument(call, 0)->shape.form != FORM_POINTER || argument(call, 1)->shape.form != FORM_POINTER)
        return NULL;
    Term *first = load(builder, argument(call, 0), shape, ACCESS_PLAIN);
    Term *second = load(builder, argument(call, 1), pointee(call, 1), ACCESS_PLAIN);
    store(builder, argument(call, 0), term_convert(builder->terms, shape, second), shape, ACCESS_PLAIN);
    if (row->has_more)
        store(builder, argument(call, 1), first, shape, ACCESS_PLAIN);
    return first;
}

// A row for an atomic also stands for its _block and _system forms.
static const Primitive primitives[] = {
    {"atomicAdd", atomic, 2, ATOMIC_ADD},
    {"atomicSub", atomic, 2, ATOMIC_SUBTRACT},
    {"atomicExch", atomic, 2, ATOMIC_EXCHANGE},
    {"atomicCAS", atomic, 3, ATOMIC_COMPARE_EXCHANGE},
    {"atomicAnd", atomic, 2, ATOMIC_AND},
    {"atomicOr", atomic, 2, ATOMIC_OR},
    {"atomicInc", atomic, 2, ATOMIC_INCREMENT},
    {"atomicDec", atomic, 2, ATOMIC_DECREMENT},
    {"atomicXor", atomic, 2, ATOMIC_OTHER},
    {"atomicMin", atomic, 2, ATOMIC_OTHER},
    {"atomicMax", atomic, 2, ATOMIC_OTHER},
    {"__csc_atomic_load", atomic, 1, .has_more = true},
    {"__csc_atomic_store", atomic, 2, .has_more = true},
    {"__csc_atomic_exchange", atomic, 2, ATOMIC_EXCHANGE, .has_more = true},
    {"__csc_atomic_add", atomic, 2, ATOMIC_ADD, .has_more = true},
    {"__csc_atomic_sub", atomic, 2, ATOMIC_SUBTRACT, .has_more = true},
    {"__csc_atomic_and", atomic, 2, ATOMIC_AND, .has_more = true},
    {"__csc_atomic_or", atomic, 2, ATOMIC_OR, .has_more = true},
    {"__csc_atomic_update", atomic, 2, ATOMIC_OTHER, .has_more = true},
    {"__csc_atomic_cas", atomic, 3, ATOMIC_COMPARE_EXCHANGE, .has_more = true},
    {"__nv_atomic_load_n", atomic, 1, .has_more = true},
    {"__nv_atomic_store_n", atomic, 2, .has_more = true},
    {"__nv_atomic_exchange_n", atomic, 2, ATOMIC_EXCHANGE, .has_more = true},
    {"__nv_atomic_fetch_add", atomic, 2, ATOMIC_ADD, .has_more = true},
    {"__nv_atomic_add", atomic, 2, ATOMIC_ADD, .has_more = true},
    {"__nv_atomic_fetch_sub", atomic, 2, ATOMIC_SUBTRACT, .has_more = true},
    {"__nv_atomic_sub", atomic, 2, ATOMIC_SUBTRACT, .has_more = true},
    {"__nv_atomic_fetch_and", atomic, 2, ATOMIC_AND, .has_more = true},
    {"__nv_atomic_fetch_or", atomic, 2, ATOMIC_OR, .has_more = true},
    {"__nv_atomic_fetch_xor", atomic, 2, ATOMIC_OTHER, .has_more = true},
    {"__nv_atomic_fetch_min", atomic, 2, ATOMIC_OTHER, .has_more = true},
    {"__nv_atomic_fetch_max", atomic, 2, ATOMIC_OTHER, .has_more = true},

    {"__ldg", hinted_access, 1},
    {"__ldcg", hinted_access, 1},
    {"__ldca", hinted_access, 1},
    {"__ldcs", hinted_access, 1},
    {"__ldlu", hinted_access, 1},
    {"__ldcv", hinted_access, 1},
    {"__stwb", hinted_access, 2},
    {"__stcg", hinted_access, 2},
    {"__stcs", hinted_access, 2},
    {"__stwt", hinted_access, 2},
    {"memcpy", bulk_access, 3, EVENT_STORE},
    {"__builtin_memcpy", bulk_access, 3, EVENT_STORE},
    {"memset", bulk_access, 3, EVENT_STORE},
    {"__builtin_memset", bulk_access, 3, EVENT_STORE},
    {"__csc_read", bulk_access, 2, EVENT_LOAD},
    {"__csc_write", bulk_access, 2, EVENT_STORE},
    {"__csc_async_copy", bulk_access, 3, EVENT_ASYNC_COPY},
    {"__csc_async_commit", simple_event, 0, EVENT_ASYNC_COMMIT},
    {"__csc_async_wait", simple_event, 1, EVENT_ASYNC_WAIT},
    {"__csc_async_wait_oldest", simple_event, 0, EVENT_ASYNC_WAIT},

    {"__threadfence_block", fence, .scope = SCOPE_BLOCK},
    {"__threadfence", fence, .scope = SCOPE_DEVICE},
    {"__threadfence_system", fence, .scope = SCOPE_SYSTEM},
    {"__csc_fence", fence, 2, .has_more = true},
    {"__nv_atomic_thread_fence", fence, 1, .has_more = true},
    {"__syncthreads", barrier, .scope = SCOPE_BLOCK},
    {"__barrier_sync", barrier, .scope = SCOPE_BLOCK},
    {"__syncthreads_and", barrier, 1, VOTE_ALL, SCOPE_BLOCK},
    {"__syncthreads_or", barrier, 1, VOTE_ANY, SCOPE_BLOCK},
    {"__syncthreads_count", barrier, 1, VOTE_COUNT, SCOPE_BLOCK},
    {"__csc_tile_sync", barrier, 1, .scope = SCOPE_BLOCK, .has_more = true},
    {"__csc_cluster_sync", barrier, .scope = SCOPE_CLUSTER},
    {"__csc_grid_sync", barrier, .scope = SCOPE_DEVICE},
    {"__csc_opaque_sync", simple_event, 0, EVENT_OPAQUE_SYNC},
    {"__csc_opaque_grid_sync", simple_event, 0, EVENT_OPAQUE_SYNC, SCOPE_DEVICE},
    {"__barrier_sync_count", simple_event, 0, EVENT_OPAQUE_SYNC},

    {"__syncwarp", collective, 0, WARP_SYNC, .has_more = true},
    {"__shfl_sync", collective, 3, SHUFFLE_INDEX, .has_more = true},
    {"__shfl_up_sync", collective, 3, SHUFFLE_UP, .has_more = true},
    {"__shfl_down_sync", collective, 3, SHUFFLE_DOWN, .has_more = true},
    {"__shfl_xor_sync", collective, 3, SHUFFLE_XOR, .has_more = true},
    {"__all_sync", collective, 2, VOTE_ALL, .has_more = true},
    {"__any_sync", collective, 2, VOTE_ANY, .has_more = true},
    {"__ballot_sync", collective, 2, VOTE_BALLOT, .has_more = true},
    {"__match_any_sync", collective, 2, MATCH_ANY, .has_more = true},
    {"__match_all_sync", collective, 2, GROUP_VALUE, .has_more = true},
    {"__uni_sync", collective, 2, GROUP_VALUE, .has_more = true},
    {"__reduce_add_sync", collective, 2, GROUP_SUM, .has_more = true},
    {"__reduce_min_sync", collective, 2, GROUP_MIN, .has_more = true},
    {"__reduce_max_sync", collective, 2, GROUP_MAX, .has_more = true},
    {"__reduce_and_sync", collective, 2, GROUP_VALUE, .has_more = true},
    {"__reduce_or_sync", collective, 2, GROUP_VALUE, .has_more = true},
    {"__reduce_xor_sync", collective, 2, GROUP_VALUE, .has_more = true},
    {"__shfl", collective, 2, SHUFFLE_INDEX},
    {"__shfl_up", collective, 2, SHUFFLE_UP},
    {"__shfl_down", collective, 2, SHUFFLE_DOWN},
    {"__shfl_xor", collective, 2, SHUFFLE_XOR},
    {"__all", collective, 1, VOTE_ALL},
    {"__any", collective, 1, VOTE_ANY},
    {"__ballot", collective, 1, VOTE_BALLOT},
    {"__activemask", collective, 0, ACTIVE_MASK},
    {"__csc_uniform", collective, 2, GROUP_VALUE},
    {"__csc_thread_rank", rank, 0, BUILTIN_RANK},
    {"__csc_block_rank", rank, 0, BUILTIN_BLOCK_RANK},
    {"__csc_varying", unknown_value, 1, TERM_OPAQUE},
    {"__csc_unknown", unknown_value, 0, TERM_GUESS},
    {"clock", unknown_value, 0, TERM_GUESS},
    {"clock64", unknown_value, 0, TERM_GUESS},

    {"min", arithmetic, 2, OP_MIN},
    {"umin", arithmetic, 2, OP_MIN},
    {"llmin", arithmetic, 2, OP_MIN},
    {"fminf", arithmetic, 2, OP_MIN},
    {"fmin", arithmetic, 2, OP_MIN},
    {"max", arithmetic, 2, OP_MAX},
    {"umax", arithmetic, 2, OP_MAX},
    {"llmax", arithmetic, 2, OP_MAX},
    {"fmaxf", arithmetic, 2, OP_MAX},
    {"fmax", arithmetic, 2, OP_MAX},
    {"__mul24", arithmetic, 2, OP_MULTIPLY},
    {"__umul24", arithmetic, 2, OP_MULTIPLY},
    {"__umulhi", arithmetic, 2, OP_MULTIPLY_HIGH},
    {"pow", arithmetic, 2, OP_POWER},
    {"powf", arithmetic, 2, OP_POWER},
    {"abs", arithmetic, 1, OP_ABSOLUTE},
    {"fabs", arithmetic, 1, OP_ABSOLUTE},
    {"fabsf", arithmetic, 1, OP_ABSOLUTE},
    {"__popc", arithmetic, 1, OP_COUNT_BITS},
    {"__popcll", arithmetic, 1, OP_COUNT_BITS},
    {"__ffs", arithmetic, 1, OP_FIRST_BIT},
    {"__ffsll", arithmetic, 1, OP_FIRST_BIT},
    {"__clz", arithmetic, 1, OP_LEADING_ZEROS},
    {"__clzll", arithmetic, 1, OP_LEADING_ZEROS},
    {"__builtin_clz", arithmetic, 1, OP_LEADING_ZEROS},
    {"__brev", arithmetic, 1, OP_REVERSE_BITS},
    {"ceil", arithmetic, 1, OP_CEILING},
    {"ceilf", arithmetic, 1, OP_CEILING},
    {"floor", arithmetic, 1, OP_FLOOR},
    {"floorf", arithmetic, 1, OP_FLOOR},
    {"log2", arithmetic, 1, OP_LOG2},
    {"log2f", arithmetic, 1, OP_LOG2},
    {"sqrt", arithmetic, 1, OP_SQUARE_ROOT},
    {"sqrtf", arithmetic, 1, OP_SQUARE_ROOT},

    {"move", identity, 1},
    {"forward", identity, 1},
    {"addressof", identity, 1},
    {"__addressof", identity, 1},
    {"__builtin_addressof", identity, 1},
    {"__builtin_expect", identity, 2},
    {"__builtin_assume_aligned", identity, 1},
    {"__cvta_generic_to_shared", identity, 1},
    {"__cvta_generic_to_global", identity, 1},
    {"__cvta_shared_to_generic", identity, 1},
    {"__builtin_assume", assume, 1},
    {"swap", swap, 2, .has_more = true},
    {"exchange", swap, 2},
    {"printf", nothing},
    {"__nanosleep", nothing},
};

static bool names_primitive(const char *name, const Primitive *row) {
    if (name[0] != row->name[0] || !string_starts_with(name, row->name))
        return false;
    const char *suffix = name + strlen(row->name);
    return !*suffix ||
           (row->handler == atomic && (string_equals(suffix, "_block") || string_equals(suffix, "_system")));
}

// make_int2 and its relatives.
static bool is_vector_maker(const Call *call) {
    const char *name = call->function->name;
    size_t count = call->arguments.count;
    return string_starts_with(name, "make_") && count && name[strlen(name) - 1] == (char)('0' + count) &&
           call->result.form == FORM_BYTES && call->result.size == (int32_t)count * argument(call, 0)->shape.size;
}

Term *call_primitive(Builder *builder, const Call *call) {
    const IrFunction *function = call->function;
    if (function->role >= IR_CONSTRUCTOR && function->role <= IR_MOVE_CONSTRUCTOR &&
        string_equals(function->name, "dim3"))
        return construct_dim3(builder, call, NULL);
    // A modelled library says in its bodies what its own `min` or `swap` does.
    bool is_library_function =
        function->position.file->origin == IR_MODELLED && !string_equals(function->name, function->qualified_name);
    if (function->role != IR_PLAIN_FUNCTION || is_library_function)
        return NULL;
    if (is_vector_maker(call))
        return pack(builder, call->result, call->arguments.items, call->arguments.count);
    for (const Primitive *row = primitives; row < primitives + COUNT_OF(primitives); row++)
        if (names_primitive(function->name, row) && call->arguments.count >= row->arguments)
            return row->handler(builder, call, row);
    return NULL;
}
