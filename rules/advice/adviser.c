#include "rules/advice/adviser.h"

#include "analyzer/base/path.h"
#include "analyzer/base/text.h"

enum { MOST_FINDINGS_WITH_PROPOSALS = 200 };

bool wants_proposals(const Adviser *adviser) {
    size_t counted = 0;
    FOR_EACH (finding, adviser->reporter->findings) {
        if (*finding == adviser->finding)
            return counted < MOST_FINDINGS_WITH_PROPOSALS;
        counted += (*finding)->proposals.count > 0;
    }
    return false;
}

static bool are_equal(const EditList *left, const EditList *right) {
    bool is_equal = left->count == right->count;
    for (size_t i = 0; is_equal && i < left->count; i++)
        is_equal = left->items[i].line == right->items[i].line && left->items[i].column == right->items[i].column &&
                   string_equals(left->items[i].text, right->items[i].text);
    return is_equal;
}

static bool is_in_kernel(const Adviser *adviser, const EditList *edits) {
    const Trace *trace = adviser->kernel->trace;
    const Statement *body = NULL;
    for (size_t i = 0; !body && i < trace->events.count; i++) {
        Site site = trace->events.items[i]->site;
        while (site.frame->caller)
            site = (Site){site.frame->call, site.frame->caller};
        body = statement_of(adviser, site);
    }
    while (body && body->parent)
        body = body->parent;
    FOR_EACH (edit, *edits)
        if (!body || !string_equals(edit->path, body->code->file->path) || edit->line < (int)body->first->line ||
            edit->end_line > (int)body->last->line)
            return false;
    return trace->function->is_kernel;
}

void propose(const Adviser *adviser, Rewrite *rewrite, const char *fix) {
    EditList edits = rewrite_edits(rewrite);
    FOR_EACH (known, adviser->finding->proposals)
        if (are_equal(&known->edits, &edits))
            return;
    if (edits.count)
        PUSH(adviser->reporter->arena, adviser->finding->proposals,
             (Proposal){edits, fix, is_in_kernel(adviser, &edits)});
}

const char *name_line(const Adviser *adviser, IrPosition position) {
    const char *path = position.file->path;
    return string_equals(path, adviser->finding->place.path)
               ? say(adviser->reporter, "line %u", position.line)
               : say(adviser->reporter, "line %u of %s", position.line, path_name(path));
}

const char *name_line_of(const Adviser *adviser, const Statement *statement, const Token *token) {
    return name_line(adviser, (IrPosition){statement->code->file, token->line});
}

const Statement *statement_of(const Adviser *adviser, Site site) {
    const IrFunction *function = site.frame->function;
    // What is compiled for the host too cannot take a barrier or an intrinsic.
    if (function->is_host && function->role != IR_LAMBDA)
        return NULL;
    return statement_at(adviser->reporter->arena, &adviser->reporter->codes, function, site.position);
}

bool position_in_frame(Site site, const Frame *frame, IrPosition *position) {
    while (site.frame && site.frame != frame)
        site = (Site){site.frame->call, site.frame->caller};
    *position = site.position;
    return site.frame;
}

bool is_in_template(Site site) {
    for (const Frame *frame = site.frame; frame; frame = frame->caller) {
        if (frame->function->pattern || frame->function->is_dependent)
            return true;
        if (frame->function->role != IR_LAMBDA)
            break;
    }
    return false;
}
