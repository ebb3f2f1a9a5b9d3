// What only clang's printing of a function shows, with its macros expanded: the text of inline assembly, the name of
// a dependent member that a macro spells, and launch bounds.
#include "analyzer/frontend/lower/internal.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char *printed(Lowerer *lw, CXCursor function, bool is_terse) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_TerseOutput, is_terse);
    clang_PrintingPolicy_setProperty(policy, CXPrintingPolicy_SuppressImplicitBase, true);
    const char *text = ast_string(lw->unit->scratch, clang_getCursorPrettyPrinted(function, policy));
    clang_PrintingPolicy_dispose(policy);
    return text;
}

// The places in the text, in order, and how many of them the walk over the cursors has passed.
typedef struct Places {
    Lowerer *lw;
    StringList statements, members;
    size_t next_statement, next_member;
} Places;

static void find_places(Places *places, const char *text) {
    Arena *scratch = places->lw->unit->scratch;
    for (const char *previous = ""; *text;) {
        const char *next = strchr("([{", *text) ? text + 1 : scan_item(text);
        bool is_access = string_starts_with(text, "->") || (*text == '.' && !isdigit((unsigned char)*previous));
        // A designator and a trailing return type have a space or a brace before them.
        if (is_access && !strchr(" {.", *previous)) {
            const char *name = text + (*text == '.' ? 1 : 2);
            scan_word(&name, "template");
            if (scan_name_length(name) || *name == '~')
                PUSH(scratch, places->members, name);
        } else if (next - text == 3 && !strncmp(text, "asm", 3)) {
            PUSH(scratch, places->statements, next);
        }
        previous = text;
        text = next;
    }
}

// A member is printed after its object, so each is placed once its children are.
static enum CXChildVisitResult place_cursor(CXCursor cursor, CXCursor parent, CXClientData data) {
    (void)parent;
    Places *places = data;
    Lowerer *lw = places->lw;
    const char *place = NULL;
    if (cursor.kind == CXCursor_GCCAsmStmt && places->next_statement < places->statements.count)
        place = places->statements.items[places->next_statement++];
    else if (cursor.kind != CXCursor_MemberRefExpr)
        return CXChildVisit_Recurse;
    clang_visitChildren(cursor, place_cursor, places);
    if (!place && places->next_member < places->members.count &&
        ast_exists(lower_member_base(cursor, ast_children(lw, cursor)))) {
        const char *name = places->members.items[places->next_member];
        CXCursor declaration = clang_getCursorReferenced(cursor);
        if (!clang_isDeclaration(declaration.kind) ||
            (*ast_name(lw, declaration) && scan_word(&name, ast_name(lw, declaration))))
            place = places->members.items[places->next_member++];
    }
    map_put_pointer(lw->unit->scratch, &lw->frame->printed_places, ast_node(cursor), place);
    return CXChildVisit_Continue;
}

const char *lower_printed_place(Lowerer *lw, CXCursor cursor) {
    Frame *frame = lw->frame;
    if (!frame->printed && ast_exists(frame->function->declaration)) {
        frame->printed = printed(lw, frame->function->declaration, false);
        Places places = {lw};
        find_places(&places, frame->printed);
        clang_visitChildren(frame->function->declaration, place_cursor, &places);
    }
    return map_get_pointer(&frame->printed_places, ast_node(cursor));
}

static const IrExpr *parse_sum(Lowerer *lw, const char **text);

static const IrExpr *parse_factor(Lowerer *lw, const char **text) {
    IrPosition position = lw->frame->function->ir.position;
    const IrType *type = lw->unit->int_type;
    if (scan_word(text, "(")) {
        const IrExpr *inner = parse_sum(lw, text);
        return scan_word(text, ")") ? inner : NULL;
    }
    const char *name = arena_strndup(lw->unit->scratch, *text, scan_name_length(*text));
    *text = scan_blank(*text + strlen(name));
    if (isdigit((unsigned char)*name))
        return ir_integer(lw, type, strtoll(name, NULL, 0), position);
    Cursors declarations = ast_template_parameters(lw, lw->frame->function->declaration);
    Cursors outside = lower_project_names(lw, name);
    if (outside.count == 1 && !ast_is_function(outside.items[0]))
        PUSH(lw->unit->scratch, declarations, outside.items[0]);
    FOR_EACH (declaration, declarations)
        if (*name && string_equals(ast_name(lw, *declaration), name))
            return ir_cast(lw, cxx_decayed(lw, lower_declaration_use(lw, *declaration, position)), type);
    return NULL;
}

static const IrExpr *parse_product(Lowerer *lw, const char **text) {
    const IrExpr *left = parse_factor(lw, text);
    while (left && (**text == '*' || **text == '/')) {
        IrOperator op = scan_word(text, "*") || !scan_word(text, "/") ? IR_MULTIPLY : IR_DIVIDE;
        const IrExpr *right = parse_factor(lw, text);
        left = right ? ir_binary(lw, op, left, right, left->position) : NULL;
    }
    return left;
}

static const IrExpr *parse_sum(Lowerer *lw, const char **text) {
    const IrExpr *left = parse_product(lw, text);
    while (left && scan_word(text, "+")) {
        const IrExpr *right = parse_product(lw, text);
        left = right ? ir_binary(lw, IR_ADD, left, right, left->position) : NULL;
    }
    return left;
}

// Only sums and products of numbers and named constants are read; any other bound is left unknown.
const IrExpr *lower_launch_bound(Lowerer *lw, CXCursor function) {
    const char *text = strstr(printed(lw, function, true), "launch_bounds(");
    if (!text)
        return NULL;
    text += strlen("launch_bounds(");
    const IrExpr *bound = parse_sum(lw, &text);
    return *text == ',' || *text == ')' ? bound : NULL;
}
