// Turns the jumps inside one statement into blocks and loops. A jump forward leaves a block that ends at its label.
// A jump back leaves a block that is the body of a loop; running off the end of that body leaves the loop.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/ptx/assembly.h"

typedef struct Structurer {
    Arena *arena;
    const PtxProgram *program;
    const IrExpr *expr;
    IrStmt **ending_at, **body_at; // by the position of the label
} Structurer;

static IrStmt *new_statement(const Structurer *structurer, IrStmtKind kind, const IrStmt *target) {
    IrStmt statement = {kind, .position = structurer->expr->position, .target = target};
    return arena_copy(structurer->arena, &statement, sizeof statement);
}

// Loops that overlap are made to nest.
static int end_of_loop(const PtxProgram *program, int head) {
    int end = head + 1;
    for (int i = head; i < (int)program->count; i++) {
        int target = program->items[i].target;
        if (target >= head && target < end && target <= i)
            end = i + 1;
    }
    return end;
}

static void close_block(const Structurer *structurer, IrStmt *sequence, int position) {
    IrStmt *block = structurer->ending_at[position];
    if (!block)
        return;
    block->statements = sequence->statements;
    memset(&sequence->statements, 0, sizeof sequence->statements);
    PUSH(structurer->arena, sequence->statements, block);
}

static void fill(const Structurer *structurer, IrStmt *sequence, int first, int end) {
    for (int i = first; i < end;) {
        if (i > first)
            close_block(structurer, sequence, i);
        IrStmt *body = structurer->body_at[i], *next;
        if (body && body != sequence) {
            int loop_end = end_of_loop(structurer->program, i);
            next = new_statement(structurer, IR_LOOP, NULL);
            fill(structurer, body, i, loop_end);
            PUSH(structurer->arena, body->statements, new_statement(structurer, IR_LEAVE, next));
            PUSH(structurer->arena, next->statements, body);
            i = loop_end;
        } else {
            IrExpr step = {IR_ASSEMBLY, .type = structurer->expr->type, .position = structurer->expr->position,
                           .integer = i++};
            next = new_statement(structurer, IR_EVALUATE, NULL);
            next->expr = arena_copy(structurer->arena, &step, sizeof step);
        }
        PUSH(structurer->arena, sequence->statements, next);
    }
}

static bool jumps_on(const PtxProgram *program, int index, const char *sign, const char *predicate) {
    const PtxInstruction *jump = &program->items[index];
    return jump->target >= 0 && jump->predicate && string_starts_with(jump->predicate, sign) &&
           string_equals(jump->predicate + strlen(sign), predicate);
}

// `L: mbarrier.try_wait p, ...; @!p bra L;` is a wait, and so is `...; @p bra DONE; bra L; DONE:`.
// Returns the position of the jump back, or 0.
static int end_of_wait(const PtxProgram *program, int head) {
    const PtxInstruction *test = &program->items[head];
    if (test->row->family != PTX_MBARRIER || test->row->detail != MBARRIER_TEST || test->predicate ||
        !test->operands.count)
        return 0;
    int way_out = -1;
    for (int i = head + 1; i < (int)program->count; i++) {
        const PtxInstruction *next = &program->items[i];
        if (next->target == head)
            return (way_out < 0 ? jumps_on(program, i, "!", test->operands.items[0])
                                : way_out == i + 1 && !next->predicate)
                       ? i
                       : 0;
        if (way_out < 0 && jumps_on(program, i, "", test->operands.items[0]))
            way_out = next->target;
        else if (next->row->family != PTX_INERT)
            return 0;
    }
    return 0;
}

static void recognise_waits(const PtxProgram *program) {
    static const Instruction wait = {"mbarrier.try_wait", PTX_MBARRIER, MBARRIER_WAIT}, nothing = {"", PTX_INERT};
    for (int head = 0; head < (int)program->count; head++)
        for (int i = end_of_wait(program, head); i > head; i--) {
            program->items[head].row = &wait;
            program->items[i].row = &nothing;
            program->items[i].target = -1;
        }
}

void structure_jumps(Arena *arena, Statement *statement, const IrExpr *expr) {
    const PtxProgram *program = &statement->program;
    int count = (int)program->count;
    recognise_waits(program);
    Structurer structurer = {arena, program, expr, NEW_ARRAY(arena, IrStmt *, count + 1),
                             NEW_ARRAY(arena, IrStmt *, count + 1)};
    for (int i = 0; i < count; i++) {
        int target = program->items[i].target;
        if (target < 0)
            continue;
        IrStmt **block = target > i ? &structurer.ending_at[target] : &structurer.body_at[target];
        *block = *block ? *block : new_statement(&structurer, IR_BLOCK, NULL);
        statement->leaves = statement->leaves ? statement->leaves : NEW_ARRAY(arena, const IrStmt *, count);
        statement->leaves[i] = new_statement(&structurer, IR_LEAVE, *block);
    }
    if (!statement->leaves)
        return;
    IrStmt *tree = new_statement(&structurer, IR_BLOCK, NULL);
    fill(&structurer, tree, 0, count);
    close_block(&structurer, tree, count);
    statement->tree = tree;
}

void ptx_jump(Assembly *assembly) {
    const Statement *statement = assembly->statement;
    if (assembly->instruction->target < 0)
        give_up(assembly->builder, CAUSE_NOT_MODELLED, "a jump out of an asm statement is not followed");
    else
        execute(assembly->builder, statement->leaves[assembly->instruction - statement->program.items]);
}
