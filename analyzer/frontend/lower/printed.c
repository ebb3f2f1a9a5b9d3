// What only clang's printing of a function shows, with its macros expanded: the text of inline assembly, and the name
// of a dependent member that a macro spells.
#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/cursor.h"
#include "analyzer/frontend/lower/expression.h"
#include "analyzer/frontend/lower/source.h"

#include <ctype.h>
#include <string.h>

static const char *printed(Lowerer *lw, CXCursor function) {
    CXPrintingPolicy policy = clang_getCursorPrintingPolicy(function);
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
        frame->printed = printed(lw, frame->function->declaration);
        Places places = {lw};
        find_places(&places, frame->printed);
        clang_visitChildren(frame->function->declaration, place_cursor, &places);
    }
    return map_get_pointer(&frame->printed_places, ast_node(cursor));
}
