// Runs inline PTX, instruction by instruction. An intrinsic that is only another name for some PTX runs here too.
#include "analyzer/model/trace/ptx/assembly.h"

#include "analyzer/base/text.h"

static void unmodelled(Assembly *assembly) {
    give_up(assembly->builder, CAUSE_NOT_MODELLED, "the instruction '%s' is not modelled",
            assembly->instruction->opcode);
    ptx_data(assembly);
}

static void stop(Assembly *assembly) {
    emit_stop(assembly->builder);
}

static InstructionHandler *const handlers[PTX_FAMILY_COUNT] = {
    [PTX_UNMODELLED] = unmodelled,
    [PTX_DATA] = ptx_data,
    [PTX_GUESS] = ptx_data,
    [PTX_MOVE] = ptx_move,
    [PTX_CONVERT] = ptx_convert,
    [PTX_SELECT] = ptx_select,
    [PTX_COMPARE] = ptx_compare,
    [PTX_INTEGER] = ptx_integer,
    [PTX_OPERATION] = ptx_operation,
    [PTX_ELECT] = ptx_elect,
    [PTX_MAP_ADDRESS] = ptx_map_address,
    [PTX_RANK_OF_ADDRESS] = ptx_rank_of_address,
    [PTX_JUMP] = ptx_jump,
    [PTX_STOP] = stop,
    [PTX_ACCESS] = ptx_access,
    [PTX_MATRIX_ACCESS] = ptx_matrix_access,
    [PTX_OVERWRITE] = ptx_overwrite,
    [PTX_TENSOR_MAP_COPY] = ptx_tensor_map_copy,
    [PTX_EVENT] = ptx_event,
    [PTX_FENCE] = ptx_fence,
    [PTX_PROXY_FENCE] = ptx_proxy_fence,
    [PTX_BARRIER] = ptx_barrier,
    [PTX_CLUSTER_ARRIVE] = ptx_cluster_arrive,
    [PTX_MBARRIER] = ptx_mbarrier,
    [PTX_ARRIVE_AFTER] = ptx_arrive_after,
    [PTX_SHUFFLE] = ptx_shuffle,
    [PTX_COLLECTIVE] = ptx_collective,
    [PTX_COMMIT] = ptx_commit,
    [PTX_WAIT_GROUP] = ptx_wait_group,
    [PTX_WAIT_ALL] = ptx_wait_all,
    [PTX_COPY] = ptx_copy,
    [PTX_BULK_COPY] = ptx_bulk_copy,
    [PTX_REMOTE_STORE] = ptx_remote_store,
    [PTX_CANCEL_CLUSTER] = ptx_cancel_cluster,
    [PTX_WGMMA] = ptx_wgmma,
    [PTX_TENSOR_ALLOCATE] = ptx_tensor_allocate,
    [PTX_TENSOR_FREE] = ptx_tensor_free,
    [PTX_TENSOR_TRANSFER] = ptx_tensor_transfer,
    [PTX_TENSOR_COPY] = ptx_tensor_copy,
    [PTX_TENSOR_SHIFT] = ptx_tensor_shift,
    [PTX_TENSOR_MULTIPLY] = ptx_tensor_multiply,
};

static void execute_instruction(Assembly *assembly, size_t index) {
    const PtxInstruction *instruction = assembly->instruction = &assembly->statement->program.items[index];
    InstructionHandler *handler = handlers[instruction->row->family];
    if (!handler || assembly->builder->state.is_dead)
        return;
    if (!instruction->predicate) {
        handler(assembly);
        return;
    }
    Branch branch = branch_begin(assembly->builder, read_text(assembly, instruction->predicate));
    handler(assembly);
    branch_end(assembly->builder, &branch);
}

static const Statement *parse_statement(Builder *builder, const char *text, const IrExpr *expr) {
    if (!builder->ptx)
        builder->ptx = NEW(builder->arena, PtxState);
    Statement *statement = map_get_pointer(&builder->ptx->statements, expr ? (const void *)expr : text);
    if (statement)
        return statement;
    statement = NEW(builder->arena, Statement);
    statement->program = ptx_parse(builder->arena, text);
    statement->is_scoped = !expr || (text[strspn(text, " \n")] == '{' && strchr(text, '}'));
    if (expr)
        structure_jumps(builder->arena, statement, expr);
    map_put_pointer(builder->arena, &builder->ptx->statements, expr ? (const void *)expr : text, statement);
    return statement;
}

static void run(Assembly *assembly) {
    Builder *builder = assembly->builder;
    builder->ptx->running = assembly;
    if (assembly->statement->tree)
        execute(builder, assembly->statement->tree);
    else
        for (size_t i = 0; i < assembly->statement->program.count; i++)
            execute_instruction(assembly, i);
    builder->ptx->running = NULL;
}

// A loop around the statement would otherwise hand its registers from round to round.
static void forget_registers(Assembly *assembly) {
    if (assembly->statement->is_scoped)
        FOR_EACH (object, assembly->registers)
            state_write(assembly->builder, *object, NULL);
}

// wgmma reads its registers after the statement has ended, so it needs their addresses, and has not used them yet.
static Term *evaluate_matrix_input(Assembly *assembly, size_t number) {
    Builder *builder = assembly->builder;
    const IrExpr *input = assembly->expr->operands[number];
    if (input->kind != IR_LOAD || input->is_volatile)
        return evaluate(builder, input);
    Term *address = evaluate(builder, input->operands[0]);
    if (space_of_address(builder, address) != SPACE_LOCAL || !term_object(address))
        return load(builder, address, shape_of_type(input->type), ACCESS_PLAIN);
    assembly->sources[number] = address;
    return peek(builder, address, shape_of_type(input->type));
}

static void evaluate_operands(Assembly *assembly) {
    Builder *builder = assembly->builder;
    const IrExpr *expr = assembly->expr;
    FOR_EACH (instruction, assembly->statement->program)
        if (instruction->row->family == PTX_WGMMA && !assembly->sources)
            assembly->sources = NEW_ARRAY(builder->arena, Term *, expr->operand_count + 1);
    for (size_t i = 0; i < expr->operand_count; i++)
        PUSH(builder->arena, assembly->operands,
             assembly->sources && i >= assembly->output_count ? evaluate_matrix_input(assembly, i)
                                                              : evaluate(builder, expr->operands[i]));
    builder->position = expr->position;
}

void evaluate_assembly(Builder *builder, const IrExpr *expr) {
    // The tree that stands for a statement's jumps has one of these for each instruction.
    if (builder->ptx && builder->ptx->running) {
        execute_instruction(builder->ptx->running, (size_t)expr->integer);
        return;
    }
    // What the host runs is not PTX.
    const char *text = expr->name && !builder->trace->is_host ? expr->name : "";
    Assembly assembly = {builder, builder->terms, parse_statement(builder, text, expr), expr,
                         .output_count = (size_t)expr->integer};
    evaluate_operands(&assembly);
    run(&assembly);
    for (size_t i = 0; builder->trace->is_host && i < assembly.output_count && expr->name && expr->name[0]; i++)
        poke(builder, assembly.operands.items[i], guess(builder, output_shape(&assembly, i), "assembly"));
    forget_registers(&assembly);
}

Term *call_as_ptx(Builder *builder, const Call *call, const char *text) {
    Assembly assembly = {builder, builder->terms, parse_statement(builder, text, NULL), .operands = call->arguments,
                         .spelling = spelling_of_call(builder, call->function->name)};
    run(&assembly);
    Term *result = assembly.registers.count ? read_text(&assembly, "result") : word(&assembly, 0);
    forget_registers(&assembly);
    return term_convert(builder->terms, call->result, result);
}
