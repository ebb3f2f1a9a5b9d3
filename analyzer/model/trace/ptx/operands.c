// Reads and writes operands. A PTX register is a local of the function that the statement is in.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/ptx/assembly.h"

#include <ctype.h>
#include <stdlib.h>

const char *operand_text(const Assembly *assembly, size_t index) {
    const StringList *operands = &assembly->instruction->operands;
    return index < operands->count ? operands->items[index] : "";
}

bool operand_number(const Assembly *assembly, const char *text, size_t *number) {
    if (text[0] != '%' || !isdigit((unsigned char)text[1]))
        return false;
    *number = strtoul(text + 1, NULL, 10);
    return *number < assembly->operands.count;
}

Shape output_shape(const Assembly *assembly, size_t number) {
    const IrType *type = assembly->expr->operands[number]->type;
    return type->kind == IR_POINTER ? shape_of_type(type->element) : SHAPE_UNSIGNED;
}

Shape shape_of_ptx_type(PtxType type) {
    if (type.kind == 'p')
        return SHAPE_BOOL;
    return (Shape){type.size > 8 ? FORM_BYTES : type.kind == 's' ? FORM_SIGNED : FORM_UNSIGNED, type.size};
}

Term *reinterpret(const Assembly *assembly, Shape shape, Term *value) {
    bool are_numbers = value->shape.form != FORM_BYTES && shape.form != FORM_BYTES;
    return are_numbers && (shape.form == FORM_FLOAT) == (value->shape.form == FORM_FLOAT)
               ? term_convert(assembly->terms, shape, value)
               : term_extract(assembly->terms, value, 0, shape);
}

static Object *register_object(const Assembly *assembly, const char *name) {
    static const IrType type = {IR_INTEGER, .size = 8};
    Builder *builder = assembly->builder;
    name += strspn(name, "%");
    IrVariable *variable = map_get_string(&builder->ptx->registers, name);
    if (!variable) {
        variable = NEW(builder->arena, IrVariable);
        *variable = (IrVariable){name, &type, IR_AUTOMATIC, builder->position};
        map_put_string(builder->arena, &builder->ptx->registers, name, variable);
    }
    return object_of_variable(builder, variable);
}

static Term *read_literal(const Assembly *assembly, const char *text) {
    char base = (char)tolower((unsigned char)text[1]);
    if (base == 'f' || base == 'd' || strchr(text, '.')) {
        Shape shape = {FORM_FLOAT, base == 'd' ? 8 : 4};
        return text[strspn(text, "0fFdD.")] ? term_unknown(assembly->terms, TERM_OPAQUE, shape, text, NULL, 0)
                                            : term_constant(assembly->terms, shape, 0);
    }
    uint64_t value = base == 'b' ? strtoull(text + 2, NULL, 2) : strtoull(text, NULL, 0);
    return term_constant(assembly->terms, SHAPE_LONG, (int64_t)value);
}

static Term *read_vector(Assembly *assembly, const char *text) {
    StringList members = ptx_members(assembly->builder->arena, text);
    if (members.count < 2)
        return read_text(assembly, members.count ? members.items[0] : "");
    // mov's type is that of the whole; other instructions name that of a member.
    int size = ptx_type(assembly->instruction, 0).size, count = (int)members.count;
    size = assembly->instruction->row->family == PTX_MOVE && size >= count ? size / count : size;
    Term *record = term_constant(assembly->terms, (Shape){FORM_BYTES, size * count}, 0), *packed = NULL;
    bool are_integers = size * count <= 8;
    for (int i = 0; i < count; i++) {
        Term *member = read_text(assembly, members.items[i]);
        are_integers &= member->shape.form != FORM_FLOAT && member->shape.form != FORM_BYTES;
        member =
            member->shape.form == FORM_FLOAT ? member : reinterpret(assembly, (Shape){FORM_UNSIGNED, size}, member);
        record = term_insert(assembly->terms, record, i * size, member);
        if (are_integers) {
            member = term_convert(assembly->terms, (Shape){FORM_UNSIGNED, size * count}, member);
            packed = i ? apply(assembly, OP_OR, packed, apply_number(assembly, OP_SHIFT_LEFT, member, 8 * i * size))
                       : member;
        }
    }
    return are_integers ? packed : record;
}

// The last of these operators that stands between two operands and outside any brackets.
static const char *find_operator(const char *text, const char *operators) {
    const char *found = NULL;
    int depth = 0;
    for (const char *at = text; *at; at++) {
        if (!depth && at > text && strchr(operators, *at) && !strchr("+-*/<>|&^~", at[-1]))
            found = at;
        depth += (*at == '(') - (*at == ')');
    }
    return found;
}

// Offsets and immediates may be expressions, as in [%0+%1*16].
static Term *read_expression(Assembly *assembly, const char *text) {
    static const char *const levels[] = {"|", "^", "&", "<>", "+-", "*/"}, *const signs = "|^&<>+-*/";
    static const Operation operations[] = {OP_OR,  OP_XOR,      OP_AND,      OP_SHIFT_LEFT, OP_SHIFT_RIGHT,
                                           OP_ADD, OP_SUBTRACT, OP_MULTIPLY, OP_DIVIDE};
    for (size_t level = 0; level < COUNT_OF(levels); level++) {
        const char *sign = find_operator(text, levels[level]);
        if (!sign)
            continue;
        Term *left = read_text(assembly, arena_strndup(assembly->builder->arena, text, (size_t)(sign - text)));
        Term *right = reinterpret(assembly, SHAPE_LONG, read_text(assembly, sign + 1 + (sign[1] == sign[0])));
        left = reinterpret(assembly, left->base || left->shape.size == 8 ? left->shape : SHAPE_LONG, left);
        return apply(assembly, operations[strchr(signs, *sign) - signs], left, right);
    }
    return NULL;
}

Term *read_text(Assembly *assembly, const char *text) {
    enum { LONGEST_EXPRESSION = 200 };
    Builder *builder = assembly->builder;
    if (text[0] == '{')
        return read_vector(assembly, text);
    if (!text[0] || strlen(text) > LONGEST_EXPRESSION)
        return guess(builder, SHAPE_UNSIGNED, "operand");
    if (text[0] == '[') {
        StringList members = ptx_members(builder->arena, text);
        return reinterpret(assembly, SHAPE_POINTER, read_text(assembly, members.count ? members.items[0] : ""));
    }
    Term *value = read_expression(assembly, text);
    if (value)
        return value;
    if (text[0] == '(')
        return read_text(assembly, arena_strndup(builder->arena, text + 1, strlen(text) - 1 - (text[1] != 0)));
    if (text[0] == '!')
        return term_not(builder->terms, read_text(assembly, text + 1));
    if (text[0] == '-' || text[0] == '~')
        return apply(assembly, OP_SUBTRACT, term_constant(builder->terms, SHAPE_LONG, -(text[0] == '~')),
                     reinterpret(assembly, SHAPE_LONG, read_text(assembly, text + 1)));
    if (isdigit((unsigned char)text[0]))
        return read_literal(assembly, text);
    size_t number;
    if (operand_number(assembly, text, &number)) {
        Term *operand = assembly->operands.items[number];
        return number < assembly->output_count ? load(builder, operand, output_shape(assembly, number), ACCESS_PLAIN)
                                               : operand;
    }
    value = state_read(&builder->state, register_object(assembly, text));
    value = value ? value : special_register(assembly, text + strspn(text, "%"));
    Term *rank = thread_rank(builder);
    return value ? value : term_unknown(builder->terms, TERM_GUESS, SHAPE_UNSIGNED, text + strspn(text, "%"), &rank, 1);
}

Term *read_operand(Assembly *assembly, size_t index) {
    return read_text(assembly, operand_text(assembly, index));
}

Term *read_as(Assembly *assembly, size_t index, Shape shape) {
    return reinterpret(assembly, shape, read_operand(assembly, index));
}

void write_register(Assembly *assembly, const char *name, Term *value) {
    Builder *builder = assembly->builder;
    size_t number;
    if (operand_number(assembly, name, &number) && number < assembly->output_count) {
        Shape shape = output_shape(assembly, number);
        store(builder, assembly->operands.items[number], reinterpret(assembly, shape, value), shape, ACCESS_PLAIN);
    } else if (!string_equals(name, "_")) {
        PUSH(builder->arena, assembly->registers, register_object(assembly, name));
        state_write(builder, register_object(assembly, name), value);
    }
}

void write_pair(Assembly *assembly, Term *value, Term *predicate) {
    StringList names = ptx_members(assembly->builder->arena, operand_text(assembly, 0));
    for (size_t i = 0; i < names.count && i < 2; i++)
        write_register(assembly, names.items[i], i ? predicate : value);
}

void write_result(Assembly *assembly, Term *value) {
    const char *text = operand_text(assembly, 0);
    StringList names = ptx_members(assembly->builder->arena, text);
    if (text[0] != '{' || names.count < 2) {
        write_pair(assembly, value,
                   names.count < 2 ? NULL
                                   : term_unknown(assembly->terms, TERM_GUESS, SHAPE_BOOL, "predicate", &value, 1));
        return;
    }
    int size = value->shape.size / (int)names.count;
    Shape shape = {FORM_UNSIGNED, size < 1 ? 1 : size > 8 ? 8 : size};
    bool is_integer = value->shape.form != FORM_BYTES && value->shape.form != FORM_FLOAT;
    for (int i = 0; i < (int)names.count; i++)
        write_register(assembly, names.items[i],
                       is_integer ? term_convert(assembly->terms, shape,
                                                 apply_number(assembly, OP_SHIFT_RIGHT, value, 8 * i * shape.size))
                                  : term_extract(assembly->terms, value, i * shape.size, shape));
}
