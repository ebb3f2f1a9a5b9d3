#include "analyzer/model/trace/ptx.h"

#include "analyzer/base/text.h"

#include <ctype.h>
#include <string.h>

static bool is_space(char character) {
    return isspace((unsigned char)character);
}

static const char *skip_layout(const char *at) {
    for (;;) {
        if (is_space(*at) || *at == '{' || *at == '}' || *at == ';')
            at++;
        else if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n");
        else if (at[0] == '/' && at[1] == '*')
            at = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : at + strlen(at);
        else
            return at;
    }
}

static const char *read_word(Arena *arena, const char **at) {
    const char *start = *at;
    while (**at && !is_space(**at) && !strchr(";[{,", **at)) {
        bool ends_label = (*at)[0] == ':' && (*at)[1] != ':' && (*at == start || (*at)[-1] != ':');
        ++*at;
        if (ends_label)
            break;
    }
    return arena_strndup(arena, start, (size_t)(*at - start));
}

static StringList read_operands(Arena *arena, const char **at) {
    StringList operands = {0};
    Text operand = {.arena = arena};
    for (int depth = 0;; ++*at) {
        char character = **at;
        bool is_end = !character || character == ';' || (character == '}' && depth == 0);
        depth += (character == '{' || character == '[') - (character == '}' || character == ']');
        if (is_end || (character == ',' && depth <= 0)) {
            if (operand.length)
                PUSH(arena, operands, text_string(&operand));
            operand = (Text){.arena = arena};
        } else if (!is_space(character))
            text_append_char(&operand, character);
        if (is_end)
            return operands;
    }
}

PtxProgram ptx_parse(Arena *arena, const char *text) {
    PtxProgram program = {0};
    const char *predicate = NULL;
    for (const char *at = skip_layout(text); *at; at = skip_layout(at)) {
        const char *word = read_word(arena, &at);
        if (word[0] == '@')
            predicate = word + 1;
        else if (!string_ends_with(word, ":")) {
            PtxInstruction instruction = {predicate, word, read_operands(arena, &at)};
            if (isalpha((unsigned char)word[0]))
                PUSH(arena, program, instruction);
            predicate = NULL;
        }
    }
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

int ptx_element_size(const PtxInstruction *instruction) {
    static const char *const widths[] = {"8", "16", "32", "64", "128"};
    for (int i = (int)COUNT_OF(widths) - 1; i >= 0; i--)
        if (string_ends_with(instruction->opcode, widths[i]))
            return 1 << i;
    return 4;
}

int ptx_element_count(const PtxInstruction *instruction) {
    return ptx_has(instruction, "v2") ? 2 : ptx_has(instruction, "v4") ? 4 : ptx_has(instruction, "v8") ? 8 : 1;
}
