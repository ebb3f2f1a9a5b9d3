// Both of these are wrappers, since neither holds anything that could be the fault (test_wrappers):
//
//     __device__ int load(int *p) { int v; asm("ld.shared.b32 %0, [%1];" : "=r"(v) : "r"(address(p))); return v; }
//     __device__ float load_float(float *p) { return __int_as_float(load((int *)p)); }
//
// One that loops, asks which thread it is, or has accesses and synchronization of its own is not.
#include "rules/wrappers.h"

#include "analyzer/model/knowledge/guesses.h"
#include "analyzer/model/knowledge/intrinsics.h"

typedef struct Search {
    IrPosition site;
    IrExprKind kind; // what must be at the site: PTX or a warp collective, or else the call of a wrapper
    bool is_found, has_other_work;
} Search;

static void search_statement(Search *search, const IrStmt *statement);

static bool is_warp_collective(const IrExpr *expr) {
    const Intrinsic *intrinsic = expr->kind == IR_CALL && expr->function ? intrinsic_named(expr->function->name) : NULL;
    return intrinsic && intrinsic->has_mask;
}

static bool is_site(const Search *search, const IrExpr *expr) {
    return (expr->kind == search->kind || is_warp_collective(expr)) && expr->position.file == search->site.file &&
           expr->position.offset == search->site.offset;
}

// Operands may come from anywhere: `asm(... : "r"(fragment[0]))` does no work of its own.
static void search_expression(Search *search, const IrExpr *expr, bool is_operand) {
    if (!expr)
        return;
    search->is_found |= is_site(search, expr);
    is_operand |= is_site(search, expr) || expr->kind == IR_ASSEMBLY;
    bool is_access = expr->kind == IR_LOAD || expr->kind == IR_STORE || expr->kind == IR_UPDATE;
    search->has_other_work |=
        expr->kind == IR_BUILTIN || (is_access && !is_operand && expr->operands[0]->kind == IR_INDEX);
    search_statement(search, expr->body);
    for (size_t i = 0; i < expr->operand_count; i++)
        search_expression(search, expr->operands[i], is_operand);
}

// A call whose result is dropped is made for its effect.
static bool is_other_effect(const Search *search, const IrStmt *statement) {
    const IrExpr *expr = statement->kind == IR_EVALUATE ? statement->expr : NULL;
    if (!expr || is_site(search, expr))
        return false;
    return expr->kind == IR_CALL ? !expr->function || expr->function->role != IR_CONSTRUCTOR
                                 : expr->kind == IR_ASSEMBLY && search->kind != IR_ASSEMBLY;
}

static void search_statement(Search *search, const IrStmt *statement) {
    if (!statement)
        return;
    search->has_other_work |= statement->kind == IR_LOOP || is_other_effect(search, statement);
    search_expression(search, statement->expr, false);
    search_statement(search, statement->then_branch);
    search_statement(search, statement->else_branch);
    FOR_EACH (inner, statement->statements)
        search_statement(search, *inner);
}

// Of another project's header, or of a library of building blocks, the user can change only the call.
static bool is_in_library(Site site) {
    const IrFile *file = site.position.file;
    return file->origin != IR_PROJECT || file->is_vendored ||
           (file->distance && name_suggests(site.frame->function->qualified_name, GUESS_BUILDING_BLOCK));
}

static Site site_outside_libraries(Site site) {
    Site outer = site;
    while (outer.frame && outer.frame->caller && is_in_library(outer))
        outer = (Site){outer.frame->call, outer.frame->caller};
    return outer.frame && is_in_library(outer) ? site : outer;
}

static bool is_in_wrapper(Site site, IrExprKind kind) {
    if (!site.frame || !site.frame->caller || site.frame->function->role == IR_LAMBDA ||
        site.frame->call.file->origin != IR_PROJECT)
        return false;
    Search search = {site.position, kind};
    search_statement(&search, site.frame->function->body);
    return search.is_found && !search.has_other_work;
}

Site site_outside_wrappers(Site site) {
    Site call = site_outside_libraries(site);
    IrExprKind kind = call.frame == site.frame ? IR_ASSEMBLY : IR_CALL;
    for (site = call; is_in_wrapper(site, kind); kind = IR_CALL)
        site = (Site){site.frame->call, site.frame->caller};
    return site;
}

Site site_in_caller(Site site, const Frame *caller) {
    for (Site outer = site; outer.frame; outer = (Site){outer.frame->call, outer.frame->caller})
        if (outer.frame == caller)
            return outer;
    return site;
}
