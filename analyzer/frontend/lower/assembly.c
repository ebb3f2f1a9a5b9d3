// Inline assembly, read from clang's printing of the statement: `volatile ("text" : "=r" (out) : "r" (in))`.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/build.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/operand.h"
#include "analyzer/frontend/lower/source.h"

#include <string.h>

typedef struct Constraints {
    StringList names; // of each operand; "" if it has none
    size_t output_count;
} Constraints;

static Constraints read_constraints(Lowerer *lw, const char *at) {
    Constraints constraints = {0};
    const char *name = "";
    for (int section = 0; *at && *at != ')' && section <= 2; at = scan_blank(scan_item(at))) {
        section += *at == ':';
        if (*at == '[')
            name = arena_strndup(lw->unit->scratch, at + 1, scan_name_length(at + 1));
        if (*at == '(') {
            PUSH(lw->unit->scratch, constraints.names, name);
            constraints.output_count += section == 1;
            name = "";
        }
    }
    return constraints;
}

// Undoes the escapes of the literal, and gives named operands their numbers.
static const char *read_text(Lowerer *lw, const char *literal, const StringList *names) {
    Text text = {.arena = lw->arena};
    for (const char *at = literal + 1, *end = scan_item(literal) - 1; at < end; at++) {
        if (*at == '\\') {
            at++;
            text_append_char(&text, (char)(*at == 'n' ? '\n' : *at == 't' || *at == 'r' ? ' ' : *at));
            continue;
        }
        text_append_char(&text, *at);
        for (size_t i = 0; *at == '%' && at[1] == '[' && i < names->count; i++) {
            const char *name = at + 2;
            if (*names->items[i] && scan_word(&name, names->items[i])) {
                text_format(&text, "%zu", i);
                at = name;
            }
        }
    }
    return text_string(&text);
}

const IrExpr *lower_assembly(Lowerer *lw, CXCursor statement) {
    IrPosition position = ast_position(lw, statement);
    const char *at = lower_printed_place(lw, statement);
    bool is_volatile = at && scan_word(&at, "volatile");
    if (!at || !scan_word(&at, "(") || *at != '"') {
        lower_mark_incomplete(lw, CAUSE_NOT_MODELLED, position, "the text of the inline assembly cannot be read");
        return NULL;
    }
    Constraints constraints = read_constraints(lw, at);
    Operands operands = lower_expressions(lw, ast_expressions(lw, statement));
    ExprList values = {0};
    for (size_t i = 0; i < operands.count; i++)
        PUSH(lw->unit->scratch, values,
             i < constraints.output_count ? cxx_address(lw, operands.items[i]) : cxx_decayed(lw, operands.items[i]));
    IrExpr *expr = ir_node(lw, IR_ASSEMBLY, lw->unit->void_type, position, values.count, values.items);
    expr->name = read_text(lw, at, &constraints.names);
    expr->integer = (int64_t)(constraints.output_count < values.count ? constraints.output_count : values.count);
    expr->is_volatile = is_volatile;
    return expr;
}
