// Prints IR as text, in the notation that docs/ir.md describes.
#include "analyzer/base/map.h"
#include "analyzer/ir/ir.h"

#include <inttypes.h>

typedef struct Printer {
    FILE *out;
    Arena *arena;
    Map numbers; // of temporaries, and of the statements that are left
    int depth;
} Printer;

static void print_expr(Printer *printer, const IrExpr *expr);
static void print_statement(Printer *printer, const IrStmt *statement);

static size_t number_of(Printer *printer, const void *thing) {
    size_t *number = map_get_pointer(&printer->numbers, thing);
    if (!number) {
        number = NEW(printer->arena, size_t);
        map_put_pointer(printer->arena, &printer->numbers, thing, number);
        *number = printer->numbers.count;
    }
    return *number;
}

static void print_type(Printer *printer, const IrType *type) {
    if (type->element)
        print_type(printer, type->element);
    if (type->kind == IR_INTEGER || type->kind == IR_FLOAT) {
        fprintf(printer->out, "%c%" PRId64, type->kind == IR_FLOAT ? 'f' : type->is_signed ? 'i' : 'u', type->size * 8);
    } else if (type->kind == IR_POINTER) {
        fputc(type->is_reference ? '&' : '*', printer->out);
    } else if (type->kind == IR_ARRAY) {
        fputc('[', printer->out);
        if (type->count_expr)
            print_expr(printer, type->count_expr);
        else if (type->count >= 0)
            fprintf(printer->out, "%" PRId64, type->count);
        fputc(']', printer->out);
    } else {
        fprintf(printer->out, "%s%s", type->kind == IR_OPAQUE ? "?" : "",
                type->kind == IR_VOID   ? "void"
                : type->kind == IR_BOOL ? "bool"
                                        : type->name);
    }
}

static void print_variable(Printer *printer, const IrVariable *variable) {
    if (*variable->name)
        fputs(variable->name, printer->out);
    else
        fprintf(printer->out, "%%%zu", number_of(printer, variable));
}

static void print_declaration(Printer *printer, const IrVariable *variable) {
    print_variable(printer, variable);
    fputs(": ", printer->out);
    print_type(printer, variable->type);
}

static bool print_leaf(Printer *printer, const IrExpr *expr) {
    static const char *const builtins[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
    static const char *const storages[] = {"", "shared:", "dynamic:", "device:", "managed:", "constant:", "static:"};
    FILE *out = printer->out;
    switch (expr->kind) {
    case IR_INTEGER_CONSTANT:
        fprintf(out, "%" PRId64, expr->integer);
        return true;
    case IR_FLOAT_CONSTANT:
        fprintf(out, "%#g", expr->real);
        return true;
    case IR_SYMBOL:
        fprintf(out, "$%s", expr->name);
        return true;
    case IR_BUILTIN:
        fprintf(out, "%s.%c", builtins[expr->builtin], (int)('x' + expr->integer));
        return true;
    case IR_ADDRESS:
        fprintf(out, "&%s", storages[expr->variable->storage]);
        print_variable(printer, expr->variable);
        return true;
    case IR_FUNCTION_ADDRESS:
        fprintf(out, "&%s", expr->function->qualified_name);
        return true;
    default:
        return false;
    }
}

static void print_head(Printer *printer, const IrExpr *expr) {
    static const char *const operators[] = {"+",  "-", "*",  "/", "%",  "<<", ">>", "&", "|", "^", "==",
                                            "!=", "<", "<=", ">", ">=", "&&", "||", "-", "~", "!"};
    static const char *const words[] = {
        [IR_UNKNOWN] = "unknown",   [IR_FIELD] = "field",         [IR_INDEX] = "index",
        [IR_LOAD] = "load",         [IR_STORE] = "store",         [IR_UPDATE] = "update",
        [IR_EXTRACT] = "extract",   [IR_AGGREGATE] = "aggregate", [IR_UNARY] = "",
        [IR_BINARY] = "",           [IR_CONDITIONAL] = "select",  [IR_CAST] = "cast",
        [IR_SEQUENCE] = "sequence", [IR_CALL] = "call",           [IR_LAUNCH] = "launch",
        [IR_ASSEMBLY] = "asm"};
    FILE *out = printer->out;
    fprintf(out, "%s%s%s%s", words[expr->kind], expr->is_volatile ? ".volatile" : "", expr->is_copy ? ".copy" : "",
            expr->yields_old ? ".old" : "");
    if (expr->kind == IR_UNARY || expr->kind == IR_BINARY || expr->kind == IR_UPDATE)
        fputs(operators[expr->op], out);
    if (expr->field)
        fprintf(out, " %s@%" PRId64, expr->field->name, expr->field->offset);
    if (expr->function)
        fprintf(out, " %s%s", expr->function->is_unresolved ? "?" : "", expr->function->qualified_name);
    if (expr->name)
        fprintf(out, " \"%s\"", expr->name);
    if (expr->kind == IR_CAST || expr->kind == IR_AGGREGATE) {
        fputc(' ', out);
        print_type(printer, expr->type);
    }
}

static void print_expr(Printer *printer, const IrExpr *expr) {
    if (print_leaf(printer, expr))
        return;
    if (expr->kind == IR_LOAD && expr->operands[0]->kind == IR_ADDRESS && !expr->is_volatile && !expr->is_copy &&
        expr->operands[0]->variable->storage == IR_AUTOMATIC) {
        print_variable(printer, expr->operands[0]->variable);
        return;
    }
    fputc('(', printer->out);
    print_head(printer, expr);
    if (expr->body) {
        fputc(' ', printer->out);
        print_statement(printer, expr->body);
    }
    for (size_t i = 0; i < expr->operand_count; i++) {
        fputc(' ', printer->out);
        print_expr(printer, expr->operands[i]);
    }
    fputc(')', printer->out);
}

static void print_block(Printer *printer, const IrStmt *block) {
    fprintf(printer->out, "%s L%zu {", block->kind == IR_LOOP ? "loop" : "block", number_of(printer, block));
    printer->depth++;
    FOR_EACH (statement, block->statements) {
        fprintf(printer->out, "\n%5u %*s", (*statement)->position.line, 2 * printer->depth, "");
        print_statement(printer, *statement);
    }
    fprintf(printer->out, "\n%*s}", 6 + 2 * --printer->depth, "");
}

static void print_statement(Printer *printer, const IrStmt *statement) {
    FILE *out = printer->out;
    if (statement->kind == IR_BLOCK || statement->kind == IR_LOOP) {
        print_block(printer, statement);
    } else if (statement->kind == IR_DECLARE) {
        fputs(statement->is_moved_out ? "declare.moved " : "declare ", out);
        print_declaration(printer, statement->variable);
    } else if (statement->kind == IR_LEAVE) {
        fprintf(out, "leave L%zu", number_of(printer, statement->target));
    } else if (statement->kind != IR_EVALUATE) {
        fputs(statement->kind == IR_IF ? "if " : statement->expr ? "return " : "return", out);
    }
    if (statement->expr)
        print_expr(printer, statement->expr);
    if (statement->then_branch) {
        fputc(' ', out);
        print_statement(printer, statement->then_branch);
    }
    if (statement->else_branch) {
        fputs(" else ", out);
        print_statement(printer, statement->else_branch);
    }
}

static void print_function(Printer *printer, const IrFunction *function) {
    FILE *out = printer->out;
    const char *side = !function->is_device ? "host" : function->is_host ? "host device" : "device";
    fprintf(out, "%s%s%s %s(", function->is_kernel ? "kernel" : side, function->role == IR_LAMBDA ? " lambda in" : "",
            function->is_dependent ? " template" : "", function->qualified_name);
    FOR_EACH (parameter, function->parameters) {
        fputs(parameter == function->parameters.items ? "" : ", ", out);
        print_declaration(printer, *parameter);
    }
    fputs(") -> ", out);
    print_type(printer, function->result);
    if (function->max_threads) {
        fputs(", threads at most ", out);
        print_expr(printer, function->max_threads);
    }
    if (function->incomplete.cause)
        fprintf(out, "\n      incomplete: line %u: %s", function->incomplete.position.line,
                function->incomplete.detail);
    fprintf(out, "\n%5u ", function->position.line);
    print_statement(printer, function->body);
    fputs("\n\n", out);
}

void ir_print_module(IrModule *module, FILE *out) {
    Arena *arena = arena_create();
    IrFunctionList queue = {0};
    Map is_printed = {0};
    FOR_EACH (function, module->functions)
        PUSH(arena, queue, *function);
    for (size_t i = 0; i < queue.count; i++) {
        IrFunction *function = queue.items[i];
        if (function->position.file->origin != IR_PROJECT || map_get_pointer(&is_printed, function) ||
            !ir_function_body(module, function))
            continue;
        map_put_pointer(arena, &is_printed, function, function);
        print_function(&(Printer){out, arena}, function);
        FOR_EACH (referenced, function->referenced)
            PUSH(arena, queue, *referenced);
    }
    arena_destroy(arena);
}
