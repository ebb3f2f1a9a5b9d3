// Gives inline PTX the same events as the intrinsics that it spells out.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/builder.h"
#include "analyzer/model/trace/ptx.h"

#include <ctype.h>
#include <stdlib.h>

typedef struct Assembly {
    Builder *builder;
    const IrExpr *expr;
    TermList operands; // the addresses of the outputs, then the inputs
    Map registers;
    const PtxInstruction *instruction;
    Term *predicate;
} Assembly;

typedef struct Opcode Opcode;

struct Opcode {
    const char *name;
    void (*execute)(Assembly *assembly, const Opcode *row);
    int detail; // an Action, an Operation or an EventKind
};

static Term *integer(const Assembly *assembly, int64_t value) {
    return term_constant(assembly->builder->terms, SHAPE_UNSIGNED, value);
}

static Term *combine(const Assembly *assembly, Operation operation, Term *left, Term *right) {
    return term_binary(assembly->builder->terms, operation, SHAPE_UNSIGNED, left, right);
}

static Term *special_register(const Assembly *assembly, const char *name) {
    static const char *const builtins[] = {"tid.", "ctaid.", "ntid.", "nctaid."};
    Term *rank = thread_rank(assembly->builder), *lane = combine(assembly, OP_AND, rank, integer(assembly, 31));
    for (int i = 0; i < 4; i++) {
        int axis = string_starts_with(name, builtins[i]) ? name[strlen(builtins[i])] - 'x' : -1;
        if (axis >= 0 && axis < 3)
            return term_builtin(assembly->builder->terms, (IrBuiltin)i, axis);
    }
    if (string_equals(name, "laneid"))
        return lane;
    if (string_equals(name, "warpid"))
        return combine(assembly, OP_SHIFT_RIGHT, rank, integer(assembly, 5));
    if (!string_starts_with(name, "lanemask_"))
        return term_unknown(assembly->builder->terms, TERM_GUESS, SHAPE_UNSIGNED, name, &rank, 1);
    const char *relation = name + strlen("lanemask_");
    bool counts_self = string_equals(relation, "le") || string_equals(relation, "gt");
    Term *bit = combine(assembly, OP_SHIFT_LEFT, integer(assembly, counts_self ? 2 : 1), lane);
    Term *below = combine(assembly, OP_SUBTRACT, bit, integer(assembly, 1));
    return relation[0] == 'e'   ? bit
           : relation[0] == 'l' ? below
                                : combine(assembly, OP_XOR, below, integer(assembly, -1));
}

static bool operand_number(const Assembly *assembly, const char *text, size_t *number) {
    if (text[0] != '%' || !isdigit((unsigned char)text[1]))
        return false;
    *number = strtoul(text + 1, NULL, 10);
    return *number < assembly->operands.count;
}

static Shape output_shape(const Assembly *assembly, size_t number) {
    const IrType *type = assembly->expr->operands[number]->type;
    return type->kind == IR_POINTER ? shape_of_type(type->element) : SHAPE_UNSIGNED;
}

static Term *read_text(Assembly *assembly, const char *text) {
    Builder *builder = assembly->builder;
    size_t number;
    if (text[0] == '!')
        return term_not(builder->terms, read_text(assembly, text + 1));
    if (text[0] == '[') {
        Term *base = read_text(assembly, arena_strndup(builder->arena, text + 1, strcspn(text + 1, "+]")));
        Term *offset = strchr(text, '+') ? read_text(assembly, strchr(text, '+') + 1) : integer(assembly, 0);
        return term_binary(builder->terms, OP_ADD, SHAPE_POINTER, base,
                           term_convert(builder->terms, SHAPE_LONG, offset));
    }
    if (text[0] == '{')
        return read_text(assembly, arena_strndup(builder->arena, text + 1, strcspn(text + 1, ",}")));
    if (operand_number(assembly, text, &number)) {
        Term *operand = assembly->operands.items[number];
        return (int64_t)number < assembly->expr->integer
                   ? load(builder, operand, output_shape(assembly, number), ACCESS_PLAIN)
                   : operand;
    }
    if (isdigit((unsigned char)text[0]) || text[0] == '-')
        return term_constant(builder->terms, SHAPE_LONG, strtoll(text, NULL, 0));
    Term *named = map_get_string(&assembly->registers, text);
    return named ? named : special_register(assembly, text + strspn(text, "%"));
}

static Term *read_operand(Assembly *assembly, size_t index) {
    const StringList *operands = &assembly->instruction->operands;
    return index < operands->count ? read_text(assembly, operands->items[index])
                                   : guess(assembly->builder, SHAPE_UNSIGNED, "operand");
}

static void write_register(Assembly *assembly, const char *name, Term *value) {
    Builder *builder = assembly->builder;
    size_t number;
    if (operand_number(assembly, name, &number) && (int64_t)number < assembly->expr->integer) {
        Shape shape = output_shape(assembly, number);
        value = shape.form == FORM_FLOAT || value->shape.form == FORM_FLOAT || value->shape.form == FORM_BYTES
                    ? term_extract(builder->terms, value, 0, shape)
                    : term_convert(builder->terms, shape, value);
        store(builder, assembly->operands.items[number], value, shape, ACCESS_PLAIN);
        return;
    }
    Term *old = map_get_string(&assembly->registers, name);
    map_put_string(builder->arena, &assembly->registers, name,
                   old ? term_select(builder->terms, assembly->predicate, value, old) : value);
}

// The destination may be a vector, {a, b}, or a pair, a|p.
static void write_result(Assembly *assembly, Term *value) {
    Builder *builder = assembly->builder;
    if (!assembly->instruction->operands.count)
        return;
    const char *at = assembly->instruction->operands.items[0];
    bool is_vector = *at == '{' && strchr(at, ',');
    Shape element = {FORM_UNSIGNED, ptx_element_size(assembly->instruction)};
    for (int64_t i = 0; *(at += strspn(at, "{},|")); i++) {
        const char *name = arena_strndup(builder->arena, at, strcspn(at, "{},|"));
        Term *part = is_vector ? term_extract(builder->terms, value, i * element.size, element)
                     : i       ? term_unknown(builder->terms, TERM_GUESS, SHAPE_BOOL, "predicate", &value, 1)
                               : value;
        write_register(assembly, name, part);
        at += strlen(name);
    }
}

static void other(Assembly *assembly, const Opcode *row) {
    (void)row;
    const PtxInstruction *instruction = assembly->instruction;
    Builder *builder = assembly->builder;
    TermList inputs = {0};
    for (size_t i = 1; i < instruction->operands.count; i++)
        PUSH(builder->arena, inputs, read_operand(assembly, i));
    if (instruction->operands.count && instruction->operands.items[0][0] == '[' &&
        space_of_address(builder, read_operand(assembly, 0)) == SPACE_SHARED)
        give_up(builder, CAUSE_NOT_MODELLED, "what '%s' does to shared memory is not followed", instruction->opcode);
    if (inputs.count && instruction->operands.items[0][0] != '[')
        write_result(assembly, term_unknown(builder->terms, TERM_OPAQUE, (Shape){FORM_BYTES, 64}, instruction->opcode,
                                            inputs.items, inputs.count));
}

static bool is_on_integers(const PtxInstruction *instruction) {
    return !strstr(instruction->opcode, ".f") && !strstr(instruction->opcode, ".bf") &&
           instruction->operands.count >= 2 && instruction->operands.items[0][0] != '{' &&
           instruction->operands.items[1][0] != '{';
}

static void move(Assembly *assembly, const Opcode *row) {
    if (is_on_integers(assembly->instruction))
        write_result(assembly, read_operand(assembly, 1));
    else
        other(assembly, row);
}

static void calculate(Assembly *assembly, const Opcode *row) {
    if (!is_on_integers(assembly->instruction)) {
        other(assembly, row);
        return;
    }
    Term *left = read_operand(assembly, 1), *right = read_operand(assembly, 2);
    write_result(assembly, term_binary(assembly->builder->terms, (Operation)row->detail, left->shape, left, right));
}

static void compare(Assembly *assembly, const Opcode *row) {
    const PtxInstruction *instruction = assembly->instruction;
    Terms *terms = assembly->builder->terms;
    if (!is_on_integers(instruction)) {
        other(assembly, row);
        return;
    }
    bool is_swapped = ptx_has(instruction, "gt") || ptx_has(instruction, "le");
    bool is_negated = ptx_has(instruction, "ne") || ptx_has(instruction, "ge") || ptx_has(instruction, "le");
    Term *result =
        term_binary(terms, ptx_has(instruction, "eq") || ptx_has(instruction, "ne") ? OP_EQUAL : OP_LESS, SHAPE_BOOL,
                    read_operand(assembly, 1 + is_swapped), read_operand(assembly, 2 - is_swapped));
    write_result(assembly, is_negated ? term_not(terms, result) : result);
}

static Event ordered_event(const PtxInstruction *instruction, EventKind kind) {
    bool is_both = ptx_has(instruction, "acq_rel") || ptx_has(instruction, "sc");
    return (Event){kind, .spelling = instruction->opcode,
                   .scope = ptx_has(instruction, "cta")       ? SCOPE_BLOCK
                            : ptx_has(instruction, "cluster") ? SCOPE_CLUSTER
                            : ptx_has(instruction, "sys")     ? SCOPE_SYSTEM
                                                              : SCOPE_DEVICE,
                   .order = (is_both || ptx_has(instruction, "acquire") ? ORDER_ACQUIRE : 0) |
                            (is_both || ptx_has(instruction, "release") ? ORDER_RELEASE : 0)};
}

static void access_memory(Assembly *assembly, const Opcode *row) {
    static const struct {
        const char *name;
        Action action;
    } actions[] = {{"add", ATOMIC_ADD}, {"exch", ATOMIC_EXCHANGE}, {"cas", ATOMIC_COMPARE_EXCHANGE}, {"or", ATOMIC_OR},
                   {"and", ATOMIC_AND}, {"inc", ATOMIC_INCREMENT}, {"dec", ATOMIC_DECREMENT}};
    const PtxInstruction *instruction = assembly->instruction;
    Event event = ordered_event(instruction, (EventKind)row->detail);
    size_t at = instruction->operands.count && instruction->operands.items[0][0] != '[';
    int count = ptx_element_count(instruction);
    Shape shape = {count > 1 ? FORM_BYTES : FORM_UNSIGNED, count * ptx_element_size(instruction)};
    event.address = read_operand(assembly, at);
    // A volatile asm statement is executed every time, which is all that volatile promises of a load past the L1 cache.
    bool is_fresh = assembly->expr->is_volatile && (ptx_has(instruction, "cv") || ptx_has(instruction, "cg"));
    event.access = event.kind == EVENT_ATOMIC || event.order || ptx_has(instruction, "relaxed") ? ACCESS_ATOMIC
                   : ptx_has(instruction, "volatile") || is_fresh                               ? ACCESS_VOLATILE
                                                                                                : ACCESS_HINTED;
    if (event.kind == EVENT_ATOMIC) {
        event.action = ATOMIC_OTHER;
        for (size_t i = 0; i < COUNT_OF(actions); i++)
            event.action = ptx_has(instruction, actions[i].name) ? actions[i].action : event.action;
    }
    if (event.action == ATOMIC_COMPARE_EXCHANGE)
        event.expected = read_operand(assembly, at + 1);
    if (event.kind != EVENT_LOAD)
        event.value = read_operand(assembly, at + 1 + (event.expected != NULL));
    Term *result = emit_atomic(assembly->builder, event, shape);
    if (at)
        write_result(assembly, result);
}

// Each of the first 8, 16 or 32 lanes gives the address of one row of 16 bytes.
static void access_matrix(Assembly *assembly, const Opcode *row) {
    Builder *builder = assembly->builder;
    int lanes = ptx_has(assembly->instruction, "x1") ? 8 : ptx_has(assembly->instruction, "x2") ? 16 : 32;
    Term *address = read_operand(assembly, row->detail == EVENT_LOAD);
    Term *value = term_unknown(builder->terms, TERM_GUESS, (Shape){FORM_BYTES, 16}, row->name, &address, 1);
    // The instruction makes the whole warp meet.
    emit_collective(builder, (Event){.spelling = row->name, .action = WARP_SYNC}, SHAPE_INT);
    Branch branch = branch_begin(builder, term_binary(builder->terms, OP_LESS, SHAPE_BOOL,
                                                      special_register(assembly, "laneid"), integer(assembly, lanes)));
    emit_access(builder, (Event){(EventKind)row->detail, .spelling = row->name, .address = address, .size = 16,
                                 .value = row->detail == EVENT_STORE ? value : NULL});
    branch_end(builder, &branch);
    emit_collective(builder, (Event){.spelling = row->name, .action = WARP_SYNC}, SHAPE_INT);
    if (row->detail == EVENT_LOAD)
        write_result(assembly, value);
}

static void fence(Assembly *assembly, const Opcode *row) {
    Event event = ordered_event(assembly->instruction, (EventKind)row->detail);
    event.order = event.order ? event.order : ORDER_BOTH;
    if (!ptx_has(assembly->instruction, "proxy"))
        emit(assembly->builder, event);
}

static void simple(Assembly *assembly, const Opcode *row) {
    Event event = {(EventKind)row->detail, .spelling = assembly->instruction->opcode};
    if (event.kind == EVENT_ASYNC_WAIT) {
        bool waits_for_all = !assembly->instruction->operands.count;
        if (waits_for_all)
            emit(assembly->builder, (Event){EVENT_ASYNC_COMMIT});
        event.value = waits_for_all ? integer(assembly, 0) : read_operand(assembly, 0);
    }
    emit(assembly->builder, event);
    if (event.kind == EVENT_OPAQUE_SYNC && assembly->instruction->operands.count > 1 &&
        assembly->instruction->operands.items[1][0] == '[')
        write_result(assembly, guess(assembly->builder, SHAPE_UNSIGNED, "barrier state"));
}

static void barrier(Assembly *assembly, const Opcode *row) {
    const PtxInstruction *instruction = assembly->instruction;
    bool reduces = ptx_has(instruction, "red");
    bool is_whole_block = !ptx_has(instruction, "arrive") && !ptx_has(instruction, "cluster") &&
                          instruction->operands.count == (reduces ? 3 : 1);
    Event event = {is_whole_block ? EVENT_BARRIER : EVENT_OPAQUE_SYNC, .spelling = row->name, .scope = SCOPE_BLOCK};
    if (reduces && is_whole_block) {
        event.action = ptx_has(instruction, "popc") ? VOTE_COUNT : ptx_has(instruction, "and") ? VOTE_ALL : VOTE_ANY;
        event.value = read_operand(assembly, 2);
    }
    Event *emitted = emit(assembly->builder, event);
    if (reduces)
        write_result(assembly, is_whole_block ? give_result(assembly->builder, emitted, SHAPE_UNSIGNED)
                                              : guess(assembly->builder, SHAPE_UNSIGNED, row->name));
}

static void collective(Assembly *assembly, const Opcode *row) {
    static const char *const modes[] = {[SHUFFLE_INDEX] = "idx", [SHUFFLE_UP] = "up", [SHUFFLE_DOWN] = "down",
                                        [SHUFFLE_XOR] = "bfly",  [VOTE_ALL] = "all",  [VOTE_ANY] = "any",
                                        [VOTE_BALLOT] = "ballot"};
    const PtxInstruction *instruction = assembly->instruction;
    Event event = {.spelling = instruction->opcode, .action = (Action)row->detail};
    for (size_t mode = 0; mode < COUNT_OF(modes) && !row->detail; mode++)
        if (modes[mode] && ptx_has(instruction, modes[mode]))
            event.action = (Action)mode;
    event.action = event.action ? event.action : GROUP_VALUE;
    if (ptx_has(instruction, "sync") && instruction->operands.count)
        event.mask = read_operand(assembly, instruction->operands.count - 1);
    if (event.action != WARP_SYNC && event.action != ACTIVE_MASK)
        event.value = read_operand(assembly, 1);
    if (event_is_shuffle(&event)) {
        // Bits 8 to 12 of the fourth operand hold 32 less the width.
        Term *segment = combine(assembly, OP_SHIFT_RIGHT, read_operand(assembly, 3), integer(assembly, 8));
        event.lane = read_operand(assembly, 2);
        event.width = combine(assembly, OP_SUBTRACT, integer(assembly, 32),
                              combine(assembly, OP_AND, segment, integer(assembly, 31)));
    }
    Term *result =
        emit_collective(assembly->builder, event, event_is_shuffle(&event) ? event.value->shape : SHAPE_UNSIGNED);
    if (event.action != WARP_SYNC)
        write_result(assembly, result);
}

static void copy_asynchronously(Assembly *assembly, const Opcode *row) {
    Term *size = read_operand(assembly, 2);
    Shape shape = {FORM_BYTES,
                   term_is_constant(size) && size->value > 0 && size->value <= 16 ? (int32_t)size->value : 4};
    Term *value = load(assembly->builder, read_operand(assembly, 1), shape, ACCESS_PLAIN);
    emit_access(assembly->builder, (Event){EVENT_ASYNC_COPY, .spelling = row->name,
                                           .address = read_operand(assembly, 0), .size = shape.size, .value = value});
}

static void stop(Assembly *assembly, const Opcode *row) {
    (void)row;
    emit_stop(assembly->builder);
}

// The first row that matches wins.
static const Opcode opcodes[] = {
    {"mov", move},
    {"cvta", move},
    {"cvt", move},
    {"add", calculate, OP_ADD},
    {"sub", calculate, OP_SUBTRACT},
    {"and", calculate, OP_AND},
    {"or", calculate, OP_OR},
    {"xor", calculate, OP_XOR},
    {"shl", calculate, OP_SHIFT_LEFT},
    {"shr", calculate, OP_SHIFT_RIGHT},
    {"setp", compare},
    {"ld", access_memory, EVENT_LOAD},
    {"st.async", simple, EVENT_OPAQUE_SYNC},
    {"st", access_memory, EVENT_STORE},
    {"atom", access_memory, EVENT_ATOMIC},
    {"red", access_memory, EVENT_ATOMIC},
    {"ldmatrix", access_matrix, EVENT_LOAD},
    {"stmatrix", access_matrix, EVENT_STORE},
    {"membar", fence, EVENT_FENCE},
    {"fence", fence, EVENT_FENCE},
    {"bar.warp", collective, WARP_SYNC},
    {"bar", barrier},
    {"barrier", barrier},
    {"mbarrier", simple, EVENT_OPAQUE_SYNC},
    {"shfl", collective},
    {"vote", collective},
    {"redux", collective},
    {"activemask", collective, ACTIVE_MASK},
    {"cp.async.bulk", simple, EVENT_OPAQUE_SYNC},
    {"cp.async.mbarrier", simple, EVENT_OPAQUE_SYNC},
    {"cp.async.commit_group", simple, EVENT_ASYNC_COMMIT},
    {"cp.async.wait_group", simple, EVENT_ASYNC_WAIT},
    {"cp.async.wait_all", simple, EVENT_ASYNC_WAIT},
    {"cp.async", copy_asynchronously},
    {"trap", stop},
    {"exit", stop},
};

static void execute_instruction(Assembly *assembly, const PtxInstruction *instruction) {
    const Opcode *row = opcodes;
    while (row < opcodes + COUNT_OF(opcodes) && !ptx_is(instruction, row->name))
        row++;
    assembly->instruction = instruction;
    assembly->predicate = read_text(assembly, instruction->predicate ? instruction->predicate : "1");
    Branch branch = branch_begin(assembly->builder, assembly->predicate);
    if (row < opcodes + COUNT_OF(opcodes))
        row->execute(assembly, row);
    else
        other(assembly, NULL);
    branch_end(assembly->builder, &branch);
}

void evaluate_assembly(Builder *builder, const IrExpr *expr) {
    Assembly assembly = {builder, expr};
    for (size_t i = 0; i < expr->operand_count; i++)
        PUSH(builder->arena, assembly.operands, evaluate(builder, expr->operands[i]));
    builder->position = expr->position;
    PtxProgram program = ptx_parse(builder->arena, expr->name ? expr->name : "");
    bool jumps = false, accesses = false;
    FOR_EACH (instruction, program) {
        execute_instruction(&assembly, instruction);
        jumps |= ptx_is(instruction, "bra");
        accesses |= ptx_is(instruction, "ld") || ptx_is(instruction, "st") || ptx_is(instruction, "atom");
    }
    if (jumps && accesses) {
        emit(builder, (Event){EVENT_OPAQUE_SYNC, .spelling = "bra"});
        give_up(builder, CAUSE_NOT_MODELLED, "jumps in inline assembly are not followed");
    }
}
