#include "analyzer/model/trace/print.h"

#include "analyzer/base/text.h"
#include "analyzer/model/trace/validate.h"

#include <inttypes.h>

// Terms share their parts, so one that is written out in full can be exponentially long.
enum { LONGEST_TERM = 240, DEEPEST_TERM = 14 };

static const char *const kind_names[] = {[EVENT_LOAD] = "load",
                                         [EVENT_STORE] = "store",
                                         [EVENT_ATOMIC] = "atomic",
                                         [EVENT_FENCE] = "fence",
                                         [EVENT_PROXY_FENCE] = "proxy-fence",
                                         [EVENT_BARRIER] = "barrier",
                                         [EVENT_NAMED_BARRIER] = "named-barrier",
                                         [EVENT_CLUSTER_ARRIVE] = "cluster-arrive",
                                         [EVENT_CLUSTER_WAIT] = "cluster-wait",
                                         [EVENT_MBARRIER] = "mbarrier",
                                         [EVENT_COLLECTIVE] = "collective",
                                         [EVENT_ASYNC_COPY] = "async-write",
                                         [EVENT_ASYNC_READ] = "async-read",
                                         [EVENT_ASYNC_COMMIT] = "async-commit",
                                         [EVENT_ASYNC_WAIT] = "async-wait",
                                         [EVENT_REGISTER_USE] = "register-use",
                                         [EVENT_DEPENDENCY_WAIT] = "dependency-wait",
                                         [EVENT_CALL] = "call",
                                         [EVENT_LAUNCH] = "launch",
                                         [EVENT_COPY] = "copy",
                                         [EVENT_STOP] = "stop"};

static const char *const action_names[] = {[ATOMIC_ADD] = "add",
                                           [ATOMIC_SUBTRACT] = "subtract",
                                           [ATOMIC_EXCHANGE] = "exchange",
                                           [ATOMIC_COMPARE_EXCHANGE] = "compare-exchange",
                                           [ATOMIC_AND] = "and",
                                           [ATOMIC_OR] = "or",
                                           [ATOMIC_INCREMENT] = "increment",
                                           [ATOMIC_DECREMENT] = "decrement",
                                           [ATOMIC_MIN] = "min",
                                           [ATOMIC_MAX] = "max",
                                           [ATOMIC_XOR] = "xor",
                                           [ATOMIC_OTHER] = "other",
                                           [WARP_SYNC] = "sync",
                                           [SHUFFLE_INDEX] = "shuffle",
                                           [SHUFFLE_UP] = "shuffle-up",
                                           [SHUFFLE_DOWN] = "shuffle-down",
                                           [SHUFFLE_XOR] = "shuffle-xor",
                                           [VOTE_ALL] = "all",
                                           [VOTE_ANY] = "any",
                                           [VOTE_COUNT] = "count",
                                           [VOTE_BALLOT] = "ballot",
                                           [ACTIVE_MASK] = "active-mask",
                                           [MATCH_ANY] = "match",
                                           [GROUP_SUM] = "sum",
                                           [GROUP_MIN] = "min",
                                           [GROUP_MAX] = "max",
                                           [GROUP_VALUE] = "common-value",
                                           [BARRIER_ARRIVE] = "arrive",
                                           [MBARRIER_INIT] = "init",
                                           [MBARRIER_ARRIVE] = "arrive",
                                           [MBARRIER_DROP] = "drop",
                                           [MBARRIER_EXPECT] = "expect",
                                           [MBARRIER_COMPLETE] = "complete",
                                           [MBARRIER_ARRIVE_AFTER] = "arrive-after",
                                           [MBARRIER_WAIT] = "wait",
                                           [MBARRIER_TEST] = "test",
                                           [MBARRIER_INVALIDATE] = "invalidate",
                                           [FENCE_MBARRIER_INIT] = "mbarrier-init",
                                           [FREE_COLUMNS] = "free",
                                           [WAIT_FOR_READS] = "reads"};

static const char *const space_names[] = {"unknown", "local", "shared", "global", "constant", "host"};
static const char *const access_names[] = {"plain", "hinted", "volatile", "atomic"};
static const char *const scope_names[] = {"thread", "warp", "block", "cluster", "device", "system"};
static const char *const order_names[] = {"relaxed", "acquire", "release", "acquire-release"};
static const char *const engine_names[] = {"copy",       "bulk",        "wgmma",       "tcgen",
                                           "tcgen-load", "tcgen-store", "remote-store"};

#define NAME_IN(names, index) ((size_t)(index) < COUNT_OF(names) && (names)[index] ? (names)[index] : "?")

// Terms

static void write_term(Text *text, const Term *term, int depth);

static void write_builtin(Text *text, int64_t builtin) {
    static const char *const names[] = {"threadIdx", "blockIdx",  "blockDim",    "gridDim",
                                        "rank",      "blockRank", "clusterRank", "clusterDim"};
    text_append(text, NAME_IN(names, builtin / 3));
    if (builtin < BUILTIN_RANK || builtin >= BUILTIN_CLUSTER_DIM)
        text_format(text, ".%c", (int)('x' + builtin % 3));
}

static void write_application(Text *text, const char *name, const Term *term, int depth) {
    text_format(text, "%s(", name);
    for (int i = 0; i < 3 && term->operands[i]; i++) {
        text_append(text, i ? ", " : "");
        write_term(text, term->operands[i], depth + 1);
    }
    text_append_char(text, ')');
}

static void write_operation(Text *text, const Term *term, int depth) {
    static const char *const names[] = {"+",   "-",    "*",   "/",   "%",    "<<",    ">>",    "&",    "|",
                                        "^",   "==",   "<",   "min", "max",  "mulhi", "pow",   "",     "!",
                                        "abs", "popc", "ffs", "clz", "brev", "ceil",  "floor", "log2", "sqrt"};
    const char *name = NAME_IN(names, term->operation);
    if (term->operation == OP_CONVERT || term->operation == OP_NOT) {
        text_append(text, name);
        write_term(text, term->operands[0], depth + (term->operation == OP_NOT));
    } else if (term->operation > OP_LESS)
        write_application(text, name, term, depth);
    else {
        text_append(text, depth ? "(" : "");
        write_term(text, term->operands[0], depth + 1);
        text_format(text, " %s ", name);
        write_term(text, term->operands[1], depth + 1);
        text_append(text, depth ? ")" : "");
    }
}

static const char *name_or(const char *name, const char *otherwise) {
    return name && name[0] ? name : otherwise;
}

static void write_record(Text *text, const Term *term, int depth) {
    text_append_char(text, '{');
    for (uint32_t i = 0; i < term->cell_count && text->length < LONGEST_TERM; i++) {
        text_format(text, "%s%" PRId64 ": ", i ? ", " : "", term->cells[i].offset);
        write_term(text, term->cells[i].value, depth + 1);
    }
    text_append_char(text, '}');
}

static void write_term(Text *text, const Term *term, int depth) {
    if (text->length > LONGEST_TERM || depth > DEEPEST_TERM) {
        text_append(text, "...");
        return;
    }
    switch (term->kind) {
    case TERM_CONSTANT:
        if (term->shape.form == FORM_FLOAT)
            text_format(text, "%g", real_of_bits(term->value));
        else
            text_format(text, "%" PRId64, term->value);
        break;
    case TERM_INPUT:
        text_format(text, "%s%s", term->is_compile_time ? "$" : "", name_or(term->name, "input"));
        if (term->value)
            text_format(text, "@%" PRId64, term->value);
        break;
    case TERM_BUILTIN:
        write_builtin(text, term->value);
        break;
    case TERM_OBJECT:
        text_format(text, "&%s", name_or(term->name, "temporary"));
        break;
    case TERM_FUNCTION:
        text_format(text, "&%s", term->function->name);
        break;
    case TERM_RESULT:
        text_format(text, "e%" PRIu32, term->event->index);
        if (term->value)
            text_format(text, ".%" PRId64, term->value - 1);
        break;
    case TERM_CARRIED:
        text_format(text, "%s#%" PRIu32, name_or(term->name, ""), term->id);
        break;
    case TERM_OPERATION:
        write_operation(text, term, depth);
        break;
    case TERM_SELECT:
        write_application(text, "select", term, depth);
        break;
    case TERM_BOUNDED:
        write_term(text, term->operands[0], depth);
        break;
    case TERM_SHARED_AT:
        text_append(text, "in(");
        write_term(text, term->base, depth + 1);
        text_append(text, ", ");
        write_term(text, term->operands[0], depth + 1);
        text_append_char(text, ')');
        break;
    case TERM_OPAQUE:
    case TERM_GUESS:
        text_append(text, term->kind == TERM_GUESS ? "?" : "");
        write_application(text, name_or(term->name, "opaque"), term, depth);
        break;
    case TERM_PART:
        write_term(text, term->operands[0], depth + 1);
        text_format(text, "@%" PRId64, term->value);
        break;
    case TERM_RECORD:
        write_record(text, term, depth);
        break;
    default:
        write_application(text, "term", term, depth);
    }
}

const char *term_text(Arena *arena, const Term *term) {
    Text text = {.arena = arena};
    write_term(&text, term, 0);
    return text_string(&text);
}

// Events

static void write_operand(Text *text, const char *label, const Term *term) {
    if (term)
        text_format(text, " %s=%s", label, term_text(text->arena, term));
}

static void write_pattern(Text *text, const Pattern *pattern) {
    write_operand(text, "run", pattern->bytes);
    for (int i = 0; i < 2; i++) {
        write_operand(text, "times", pattern->counts[i]);
        write_operand(text, "stride", pattern->strides[i]);
    }
    write_operand(text, "swizzle", pattern->swizzle);
    write_operand(text, "map", pattern->tensor_map);
}

static void write_qualities(Text *text, const Event *event) {
    EventKind kind = event->kind;
    bool is_ordered =
        event->access == ACCESS_ATOMIC || kind == EVENT_FENCE || kind == EVENT_MBARRIER || kind == EVENT_CLUSTER_ARRIVE;
    if (event->action)
        text_format(text, " %s", NAME_IN(action_names, event->action));
    if ((kind >= EVENT_ASYNC_COPY && kind <= EVENT_ASYNC_WAIT) || event->action == MBARRIER_ARRIVE_AFTER)
        text_format(text, " %s", NAME_IN(engine_names, event->engine));
    if (event->access && kind != EVENT_ATOMIC)
        text_format(text, " %s", NAME_IN(access_names, event->access));
    if (is_ordered)
        text_format(text, " %s", NAME_IN(order_names, event->order));
    if (is_ordered || kind == EVENT_BARRIER)
        text_format(text, " %s", NAME_IN(scope_names, event->scope));
    if (event->address || event->space)
        text_format(text, " %s", NAME_IN(space_names, event->space));
    if (event->size)
        text_format(text, " %" PRId64, event->size);
    if (event->function)
        text_format(text, " %s", event->function->name);
    text_append(text, event->is_cooperative ? " cooperative" : "");
    text_append(text, event->may_start_early ? " early" : "");
}

const char *event_text(Arena *arena, const Event *event) {
    Text text = {.arena = arena};
    bool is_wait = event->action == MBARRIER_WAIT || event->action == MBARRIER_TEST;
    text_append(&text, NAME_IN(kind_names, event->kind));
    write_qualities(&text, event);
    write_operand(&text, "at", event->address);
    if (event->pattern)
        write_pattern(&text, event->pattern);
    write_operand(&text, "id", event->identifier);
    write_operand(&text, "count", event->count);
    write_operand(&text, "bytes", event->bytes);
    write_operand(&text, "barrier", event->barrier);
    write_operand(&text, "expected", event->expected);
    write_operand(&text, !is_wait ? "value" : event->is_token ? "token" : "parity", event->value);
    write_operand(&text, "mask", event->mask);
    write_operand(&text, "lane", event->lane);
    write_operand(&text, "width", event->width);
    for (int axis = 0; axis < 3; axis++)
        write_operand(&text, "cluster", event->cluster_dims[axis]);
    write_operand(&text, "device", event->device);
    FOR_EACH (argument, event->arguments)
        write_operand(&text, "argument", *argument);
    return text_string(&text);
}

// The tree

typedef struct Printer {
    FILE *out;
    Arena *arena;
} Printer;

static void begin_line(const Printer *printer, const Node *node, int depth) {
    if (node)
        fprintf(printer->out, "%5" PRIu32 " %*s", node->site.position.line, 2 * depth, "");
    else
        fprintf(printer->out, "%*s", 6 + 2 * depth, "");
}

static void print_nodes(const Printer *printer, const Node *node, int depth);

static void print_carried(const Printer *printer, const Loop *loop, int depth) {
    FOR_EACH (at, loop->carried) {
        const Carried *carried = *at;
        begin_line(printer, NULL, depth);
        fprintf(printer->out, "carry %s from %s to %s\n", term_text(printer->arena, carried->self),
                term_text(printer->arena, carried->initial), term_text(printer->arena, carried->next));
    }
}

static void print_compound(const Printer *printer, const Node *node, int depth) {
    if (node->kind == NODE_BRANCH)
        fprintf(printer->out, "if %s {\n", term_text(printer->arena, node->condition));
    else
        fprintf(printer->out, "%s L%" PRIu32 " {\n", node->loop ? "loop" : "block", node->id);
    if (node->loop)
        print_carried(printer, node->loop, depth + 1);
    print_nodes(printer, node->body.first, depth + 1);
    if (node->otherwise.first) {
        begin_line(printer, NULL, depth);
        fputs("} else {\n", printer->out);
        print_nodes(printer, node->otherwise.first, depth + 1);
    }
    begin_line(printer, NULL, depth);
    fputs("}\n", printer->out);
}

static void print_nodes(const Printer *printer, const Node *node, int depth) {
    for (; node; node = node->next) {
        begin_line(printer, node, depth);
        if (node->kind == NODE_EVENT)
            fprintf(printer->out, "e%" PRIu32 " %s\n", node->event->index, event_text(printer->arena, node->event));
        else if (node->kind == NODE_LEAVE)
            fprintf(printer->out, "leave L%" PRIu32 "\n", node->target->id);
        else
            print_compound(printer, node, depth);
    }
}

void trace_print(const Trace *trace, FILE *out) {
    Printer printer = {out, arena_create()};
    const IrFunction *function = trace->function;
    Text heading = {.arena = printer.arena};
    text_format(&heading, "%s %s", trace->is_host ? "host" : function->is_kernel ? "kernel" : "device", function->name);
    for (int axis = 0; axis < 3; axis++)
        write_operand(&heading, "cluster", trace->cluster_dims[axis]);
    fprintf(out, "%s\n", text_string(&heading));
    print_nodes(&printer, trace->root, 0);
    FOR_EACH (gap, trace->gaps)
        fprintf(out, "%5" PRIu32 " gap: %s\n", gap->position.line, gap->detail);
    const char *fault = trace_fault(printer.arena, trace);
    if (fault)
        fprintf(out, "      invalid: %s\n", fault);
    fputc('\n', out);
    arena_destroy(printer.arena);
}
