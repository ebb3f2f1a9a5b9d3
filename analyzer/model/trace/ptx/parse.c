#include "analyzer/model/trace/ptx/parse.h"

#include "analyzer/base/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *skip_blanks(const char *at) {
    for (;;) {
        if (isspace((unsigned char)*at))
            at++;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*')
            at = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : at + strlen(at);
        else
            return at;
    }
}

static bool is_at_label_end(const char *at) {
    return at[0] == ':' && at[1] != ':';
}

// Blanks may stand before each qualifier of an opcode.
static const char *read_word(Arena *arena, const char **at) {
    Text word = {.arena = arena};
    do {
        while (**at && skip_blanks(*at) == *at && !strchr(";[{},", **at) && !is_at_label_end(*at)) {
            size_t length = **at == ':' ? 2 : 1;
            text_append_bytes(&word, *at, length);
            *at += length;
        }
        *at = skip_blanks(*at);
    } while (**at == '.');
    return text_string(&word);
}

// Reads up to the end of the instruction, or of the brackets that `at` is in.
static StringList read_list(Arena *arena, const char **at, const char *separators) {
    StringList items = {0};
    Text item = {.arena = arena};
    for (int depth = 0;; ++*at) {
        char character = *(*at = skip_blanks(*at));
        bool is_end = !character || character == ';' || (strchr("}]", character) && depth == 0);
        if (is_end || (strchr(separators, character) && depth == 0)) {
            if (item.length)
                PUSH(arena, items, text_string(&item));
            item = (Text){.arena = arena};
        } else
            text_append_char(&item, character);
        if (is_end)
            return items;
        depth += (strchr("{[(", character) != NULL) - (strchr("}])", character) && depth > 0);
    }
}

StringList ptx_members(Arena *arena, const char *operand) {
    operand += *operand == '{' || *operand == '[';
    return read_list(arena, &operand, ",|");
}

// A label is seen by the instructions from `first` up to `end`: those inside the braces around it.
typedef struct Label {
    const char *name;
    int position, depth, first, end;
} Label;

typedef VECTOR(Label) LabelList;

static void resolve_jumps(const PtxProgram *program, const LabelList *labels) {
    for (int i = 0; i < (int)program->count; i++) {
        PtxInstruction *jump = &program->items[i];
        int depth = -1;
        FOR_EACH (label, *labels)
            if (jump->row->family == PTX_JUMP && string_list_contains(&jump->operands, label->name) &&
                label->first <= i && i < label->end && label->depth > depth) {
                jump->target = label->position;
                depth = label->depth;
            }
    }
}

PtxProgram ptx_parse(Arena *arena, const char *text) {
    PtxProgram program = {0};
    LabelList labels = {0};
    VECTOR(int) scope_starts = {0};
    const char *predicate = NULL;
    for (const char *at = skip_blanks(text); *at; at = skip_blanks(at)) {
        int position = (int)program.count, depth = (int)scope_starts.count;
        if (*at == '{')
            PUSH(arena, scope_starts, position);
        if (*at == '}' && depth) {
            FOR_EACH (label, labels)
                label->end = label->depth == depth && label->end == INT_MAX ? position : label->end;
            scope_starts.count--;
        }
        if (strchr("{};]", *at)) {
            at++;
            continue;
        }
        const char *word = read_word(arena, &at);
        if (is_at_label_end(at)) {
            PUSH(arena, labels, (Label){word, position, depth, depth ? scope_starts.items[depth - 1] : 0, INT_MAX});
            at++;
        } else if (word[0] == '@' || (word[0] && predicate && (!*predicate || string_equals(predicate, "!"))))
            predicate = word[0] == '@' ? word + 1 : arena_format(arena, "%s%s", predicate, word);
        else {
            PtxInstruction instruction = {predicate, word, read_list(arena, &at, ","), instruction_of(word), -1};
            if (isalpha((unsigned char)word[0]))
                PUSH(arena, program, instruction);
            predicate = NULL;
        }
    }
    resolve_jumps(&program, &labels);
    return program;
}

static bool starts_with_parts(const char *text, const char *parts) {
    return string_starts_with(text, parts) && strchr(".:", text[strlen(parts)]);
}

bool ptx_is(const PtxInstruction *instruction, const char *parts) {
    return starts_with_parts(instruction->opcode, parts);
}

bool ptx_has(const PtxInstruction *instruction, const char *qualifier) {
    for (const char *dot = strchr(instruction->opcode, '.'); dot; dot = strchr(dot + 1, '.'))
        if (starts_with_parts(dot + 1, qualifier))
            return true;
    return false;
}

int ptx_number_after(const PtxInstruction *instruction, const char *prefix, int otherwise) {
    enum { LARGEST = 1024 };
    for (const char *dot = strchr(instruction->opcode, '.'); dot; dot = strchr(dot + 1, '.')) {
        long number = string_starts_with(dot + 1, prefix) ? strtol(dot + 1 + strlen(prefix), NULL, 10) : 0;
        if (number > 0 && number <= LARGEST)
            return (int)number;
    }
    return otherwise;
}

static PtxType type_of_qualifier(const char *qualifier) {
    // The small floating-point types have their width in no one number.
    static const struct {
        const char *name;
        int bits;
    } named[] = {{"e4m3", 8}, {"e5m2", 8},  {"e3m2", 8},  {"e2m3", 8},
                 {"e2m1", 4}, {"ue8m0", 8}, {"bf16", 16}, {"tf32", 32}};
    if (starts_with_parts(qualifier, "pred"))
        return (PtxType){'p', 1};
    char kind = 'f', *rest = NULL;
    long bits = 0;
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (string_starts_with(qualifier, named[i].name)) {
            bits = named[i].bits;
            rest = (char *)qualifier + strlen(named[i].name);
        }
    if (!rest && *qualifier && strchr("busf", *qualifier)) {
        kind = *qualifier;
        bits = strtol(qualifier + 1, &rest, 10);
    }
    if (bits <= 0 || bits > 128 || !strchr(".x", *rest))
        return (PtxType){0};
    if (*rest == 'x')
        return (PtxType){'f', (int)(bits * (rest[1] == '4' ? 4 : 2) + 7) / 8};
    return (PtxType){kind, (int)(bits + 7) / 8};
}

PtxType ptx_type(const PtxInstruction *instruction, int which) {
    for (const char *dot = strchr(instruction->opcode, '.'); dot; dot = strchr(dot + 1, '.')) {
        PtxType type = type_of_qualifier(dot + 1);
        if (type.kind && which-- == 0)
            return type;
    }
    return (PtxType){'b', 4};
}
