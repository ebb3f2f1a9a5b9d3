// Evaluates expressions to terms.
#include "analyzer/model/trace/host.h"

Term *guess(Builder *builder, Shape shape, const char *what) {
    return term_unknown(builder->terms, TERM_GUESS, shape, what, NULL, 0);
}

// Dependent code has no implicit conversions, so they are made here.
static Shape common_shape(Shape left, Shape right) {
    if (left.form == FORM_FLOAT || left.form == FORM_POINTER)
        return left;
    if (right.form == FORM_FLOAT || right.form == FORM_POINTER)
        return right;
    if (left.form == FORM_ANY || right.form == FORM_ANY)
        return (Shape){FORM_ANY, 4};
    Shape wider = left.size > right.size || (left.size == right.size && left.form == FORM_UNSIGNED) ? left : right;
    return wider.size < 4 ? SHAPE_INT : wider;
}

static Term *apply_operator(Builder *builder, IrOperator op, Shape shape, Term *left, Term *right) {
    static const Operation operations[] = {
        [IR_ADD] = OP_ADD,       [IR_SUBTRACT] = OP_SUBTRACT,   [IR_MULTIPLY] = OP_MULTIPLY,
        [IR_DIVIDE] = OP_DIVIDE, [IR_REMAINDER] = OP_REMAINDER, [IR_SHIFT_LEFT] = OP_SHIFT_LEFT,
        [IR_BIT_AND] = OP_AND,   [IR_BIT_OR] = OP_OR,           [IR_SHIFT_RIGHT] = OP_SHIFT_RIGHT,
        [IR_BIT_XOR] = OP_XOR,   [IR_EQUAL] = OP_EQUAL,         [IR_LESS] = OP_LESS};
    Terms *terms = builder->terms;
    if (op == IR_NOT_EQUAL || op == IR_GREATER_EQUAL)
        return term_not(terms, apply_operator(builder, op == IR_NOT_EQUAL ? IR_EQUAL : IR_LESS, shape, left, right));
    if (op == IR_GREATER || op == IR_LESS_EQUAL)
        // NOLINTNEXTLINE(readability-suspicious-call-argument): swapped on purpose
        return apply_operator(builder, op == IR_GREATER ? IR_LESS : IR_GREATER_EQUAL, shape, right, left);
    bool is_comparison = op == IR_EQUAL || op == IR_LESS, is_shift = op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT;
    if (left->shape.form == FORM_BYTES || right->shape.form == FORM_BYTES)
        return term_unknown(terms, TERM_OPAQUE, is_comparison ? SHAPE_BOOL : shape, "operator", (Term *[]){left, right},
                            2);
    Shape common = common_shape(left->shape, is_shift ? left->shape : right->shape);
    left = term_convert(terms, common, left);
    right = is_shift || common.form == FORM_POINTER ? right : term_convert(terms, common, right);
    if (is_comparison)
        return term_binary(terms, operations[op], SHAPE_BOOL, left, right);
    if (op == IR_SUBTRACT && right->shape.form == FORM_POINTER)
        common = SHAPE_LONG;
    return term_convert(terms, shape, term_binary(terms, operations[op], common, left, right));
}

static Term *evaluate_logical(Builder *builder, const IrExpr *expr) {
    Term *left = evaluate(builder, expr->operands[0]);
    bool is_and = expr->op == IR_LOGICAL_AND;
    builder->position = expr->operands[0]->position;
    Branch branch = branch_begin(builder, is_and ? left : term_not(builder->terms, left));
    Term *right = evaluate(builder, expr->operands[1]);
    branch_end(builder, &branch);
    return is_and ? term_and(builder->terms, left, right) : term_or(builder->terms, left, right);
}

static Term *evaluate_conditional(Builder *builder, const IrExpr *expr) {
    Term *condition = evaluate(builder, expr->operands[0]);
    builder->position = expr->operands[0]->position;
    Branch branch = branch_begin(builder, condition);
    Term *when_true = evaluate(builder, expr->operands[1]);
    branch_otherwise(builder, &branch);
    Term *when_false = evaluate(builder, expr->operands[2]);
    branch_end(builder, &branch);
    if (when_true->shape.form == FORM_FLOAT || when_false->shape.form == FORM_FLOAT) {
        Shape common = common_shape(when_true->shape, when_false->shape);
        when_true = term_convert(builder->terms, common, when_true);
        when_false = term_convert(builder->terms, common, when_false);
    }
    return term_select(builder->terms, condition, when_true, when_false);
}

static Term *evaluate_unary(Builder *builder, const IrExpr *expr, Shape shape) {
    Term *operand = evaluate(builder, expr->operands[0]);
    if (expr->op == IR_LOGICAL_NOT)
        return term_not(builder->terms, operand);
    Term *other = term_constant(builder->terms, SHAPE_INT, expr->op == IR_NEGATE ? 0 : -1);
    return apply_operator(builder, expr->op == IR_NEGATE ? IR_SUBTRACT : IR_BIT_XOR, shape, other, operand);
}

static Term *element_count(Builder *builder, const IrType *array) {
    if (array->count_expr)
        return term_convert(builder->terms, SHAPE_LONG, evaluate(builder, array->count_expr));
    return array->count > 0 ? term_constant(builder->terms, SHAPE_LONG, array->count) : NULL;
}

static Term *size_of_type(Builder *builder, const IrType *type) {
    Term *count = type->kind == IR_ARRAY ? element_count(builder, type) : NULL;
    if (count)
        return term_binary(builder->terms, OP_MULTIPLY, SHAPE_LONG, count, size_of_type(builder, type->element));
    return term_constant(builder->terms, SHAPE_LONG, shape_of_type(type).size);
}

static Term *advance(Builder *builder, Term *pointer, const IrType *pointer_type, Term *index) {
    Terms *terms = builder->terms;
    Term *stride = pointer_type->kind == IR_POINTER ? size_of_type(builder, pointer_type->element)
                                                    : term_constant(terms, SHAPE_LONG, 4);
    Term *bytes = term_binary(terms, OP_MULTIPLY, SHAPE_LONG, term_convert(terms, SHAPE_LONG, index), stride);
    return term_binary(terms, OP_ADD, SHAPE_POINTER, term_extract(terms, pointer, 0, SHAPE_POINTER), bytes);
}

static Term *evaluate_index(Builder *builder, const IrExpr *expr) {
    Term *pointer = evaluate(builder, expr->operands[0]), *index = evaluate(builder, expr->operands[1]);
    const IrType *indexed = expr->operands[0]->type;
    bool is_array = indexed->kind == IR_POINTER && indexed->element->kind == IR_ARRAY &&
                    expr->type->kind == IR_POINTER && indexed->element != expr->type->element;
    // A loop that runs to a made-up count, or a grid of a made-up size, must not leave a member array for the next.
    bool is_counted = index->depends_on == ON_LOOP || (index->depends_on & (ON_BLOCK | ON_EVENT)) == ON_BLOCK;
    bool is_counted_member = expr->operands[0]->kind == IR_FIELD && is_counted && !builder->trace->is_host;
    bool is_chosen_by_input = term_without_conversions(index)->kind == TERM_INPUT && !builder->trace->is_host;
    Space space = space_of_address(builder, pointer);
    if (is_array && !term_is_constant(index) &&
        (space == SPACE_SHARED || (space == SPACE_GLOBAL && is_counted_member) || is_chosen_by_input)) {
        Term *count = element_count(builder, indexed->element);
        // An array of one element is the old way to write one of unknown length.
        if (count && !(term_is_constant(count) && count->value == 1))
            index =
                term_intern(builder->terms, (Term){TERM_BOUNDED, .shape = index->shape, .operands = {index, count}});
    }
    const IrField *member = is_array ? pointer->field : NULL;
    Term *element = advance(builder, pointer, expr->type, index);
    if (member && member->type->kind == IR_ARRAY && !term_is_constant(index))
        element->field = member;
    return element;
}

static Term *evaluate_field(Builder *builder, const IrExpr *expr) {
    Term *record = term_extract(builder->terms, evaluate(builder, expr->operands[0]), 0, SHAPE_POINTER);
    Term *address = term_offset(builder->terms, record, expr->field->offset);
    if (expr->field->name[0] && expr->position.file->origin == IR_PROJECT && address->kind != TERM_CONSTANT)
        address->field = expr->field;
    return address;
}

static Access access_of(const IrExpr *expr) {
    return expr->is_volatile ? ACCESS_VOLATILE : ACCESS_PLAIN;
}

// Bit-fields. Those of a local are exact. In other memory only the access matters, and it takes in the neighbours.

static const IrField *bit_field_at(const IrExpr *place) {
    return place->kind == IR_FIELD && place->field->bits ? place->field : NULL;
}

static Term *shifted(Builder *builder, Operation direction, Shape shape, Term *value, int bits) {
    return term_binary(builder->terms, direction, shape, term_convert(builder->terms, shape, value),
                       term_constant(builder->terms, SHAPE_INT, bits));
}

static Term *bits_of(Builder *builder, const IrField *field, Term *bytes) {
    Shape wide = {field->type->is_signed ? FORM_SIGNED : FORM_UNSIGNED, 8};
    Term *top = shifted(builder, OP_SHIFT_LEFT, wide, bytes, 64 - field->first_bit - field->bits);
    return term_convert(builder->terms, shape_of_type(field->type),
                        shifted(builder, OP_SHIFT_RIGHT, wide, top, 64 - field->bits));
}

static Term *with_bits(Builder *builder, const IrField *field, Term *bytes, Term *value) {
    Terms *terms = builder->terms;
    Shape shape = {FORM_UNSIGNED, shape_of_type(field->type).size};
    uint64_t mask = (field->bits < 64 ? (UINT64_C(1) << field->bits) - 1 : UINT64_MAX) << field->first_bit;
    Term *placed = term_binary(terms, OP_AND, shape, shifted(builder, OP_SHIFT_LEFT, shape, value, field->first_bit),
                               term_constant(terms, shape, (int64_t)mask));
    if (!bytes || term_is_unset(bytes))
        return placed;
    Term *kept = term_binary(terms, OP_AND, shape, term_convert(terms, shape, bytes),
                             term_constant(terms, shape, (int64_t)~mask));
    return term_binary(terms, OP_OR, shape, kept, placed);
}

static Term *load_place(Builder *builder, const IrExpr *expr, Term *address, Shape shape) {
    const IrField *field = bit_field_at(expr->operands[0]);
    if (!field)
        return load(builder, address, shape, access_of(expr));
    Term *bytes = load(builder, address, (Shape){FORM_UNSIGNED, shape.size}, access_of(expr));
    if (bytes->kind == TERM_RESULT)
        return term_unknown(builder->terms, TERM_OPAQUE, shape, field->name, &bytes, 1);
    return bits_of(builder, field, bytes);
}

static void store_place(Builder *builder, const IrExpr *expr, Term *address, Term *value, Shape shape) {
    const IrField *field = bit_field_at(expr->operands[0]);
    if (field) {
        shape.form = FORM_UNSIGNED;
        value = with_bits(builder, field, peek(builder, address, shape), value);
    }
    store(builder, address, value, shape, access_of(expr));
}

static Term *evaluate_extract(Builder *builder, const IrExpr *expr, Shape shape) {
    Term *member = term_member(builder->terms, evaluate(builder, expr->operands[0]), expr->field->offset, shape);
    return expr->field->bits ? bits_of(builder, expr->field, member) : member;
}

// An empty class may share its address with its neighbours, and copying it touches no memory.
static Term *evaluate_load(Builder *builder, const IrExpr *expr, Shape shape) {
    const IrExpr *place = expr->operands[0];
    Term *address = evaluate(builder, place);
    builder->position = expr->position;
    if (expr->type->is_empty && !expr->type->destructor)
        return term_constant(builder->terms, shape, 0);
    Term *value = load_place(builder, expr, address, shape);
    bool is_unnamed_pointer = value->base == value && value->kind != TERM_OBJECT && !value->field;
    if (is_unnamed_pointer && place->kind == IR_FIELD && place->position.file->origin == IR_PROJECT)
        value->field = place->field;
    if (is_unnamed_pointer && !value->name && address->base && !is_host_library_local(builder, address))
        value->name = address->base->name;
    if (expr->is_copy && expr->type->destructor) {
        emit(builder, (Event){EVENT_COPY, .address = address, .value = value, .type = expr->type});
        expose(builder, address);
    }
    return value;
}

static Term *evaluate_store(Builder *builder, const IrExpr *expr, Shape shape) {
    Term *value = evaluate(builder, expr->operands[1]), *address = evaluate(builder, expr->operands[0]);
    builder->position = expr->position;
    if (expr->type->destructor)
        expose(builder, address);
    if (!expr->type->is_empty)
        store_place(builder, expr, address, term_convert(builder->terms, shape, value), shape);
    return address;
}

static Term *evaluate_update(Builder *builder, const IrExpr *expr, Shape shape) {
    Term *operand = evaluate(builder, expr->operands[1]), *address = evaluate(builder, expr->operands[0]);
    builder->position = expr->position;
    Term *old = load_place(builder, expr, address, shape), *updated;
    if (shape.form == FORM_POINTER) {
        Term *zero = term_constant(builder->terms, SHAPE_LONG, 0);
        updated = advance(builder, old, expr->type, apply_operator(builder, expr->op, SHAPE_LONG, zero, operand));
    } else
        updated = apply_operator(builder, expr->op, shape, old, operand);
    store_place(builder, expr, address, updated, shape);
    return expr->yields_old ? old : updated;
}

static Term *evaluate_aggregate(Builder *builder, const IrExpr *expr, Shape shape) {
    Terms *terms = builder->terms;
    const IrType *type = expr->type;
    Term *whole = term_constant(terms, shape, 0);
    VECTOR(Cell) parts = {0};
    for (size_t i = 0; i < expr->operand_count; i++) {
        Term *part = evaluate(builder, expr->operands[i]);
        const IrField *field = i < type->fields.count ? type->fields.items[i] : NULL;
        if (type->kind == IR_ARRAY)
            PUSH(builder->arena, parts,
                 (Cell){(int64_t)i * type->element->size, term_convert(terms, shape_of_type(type->element), part)});
        else if (!field)
            whole = expr->operand_count == 1  ? part
                    : type->kind == IR_RECORD ? whole
                                              : guess(builder, shape, "initializer");
        else if (field->bits) {
            Term *neighbours = term_member(terms, whole, field->offset, shape_of_type(field->type));
            whole = term_insert(terms, whole, field->offset, with_bits(builder, field, neighbours, part));
        } else if (!field->type->is_empty)
            whole = term_insert(terms, whole, field->offset, term_convert(terms, shape_of_type(field->type), part));
    }
    if (parts.count == 1)
        return term_insert(terms, whole, 0, parts.items[0].value);
    return parts.count ? term_insert_all(terms, whole, parts.items, (uint32_t)parts.count) : whole;
}

static Term *evaluate_in_order(Builder *builder, const IrExpr *expr, Shape shape) {
    Term *last = term_constant(builder->terms, shape, 0);
    execute(builder, expr->body);
    for (size_t i = 0; i < expr->operand_count; i++)
        last = evaluate(builder, expr->operands[i]);
    return last;
}

static Term *evaluate_unknown(Builder *builder, const IrExpr *expr, Shape shape) {
    TermList operands = {0};
    // Two unknown expressions are never taken to be equal.
    PUSH(builder->arena, operands, number_of_place(builder, expr->position));
    for (size_t i = 0; i < expr->operand_count; i++)
        PUSH(builder->arena, operands, evaluate(builder, expr->operands[i]));
    return term_unknown(builder->terms, TERM_GUESS, shape, expr->name ? expr->name : "", operands.items,
                        operands.count);
}

static Term *evaluate_binary(Builder *builder, const IrExpr *expr, Shape shape) {
    if (expr->op == IR_LOGICAL_AND || expr->op == IR_LOGICAL_OR)
        return evaluate_logical(builder, expr);
    Term *left = evaluate(builder, expr->operands[0]);
    return apply_operator(builder, expr->op, shape, left, evaluate(builder, expr->operands[1]));
}

Term *evaluate(Builder *builder, const IrExpr *expr) {
    Terms *terms = builder->terms;
    Shape shape = shape_of_type(expr->type);
    if (++builder->steps > builder->most_steps && !builder->state.is_dead) {
        give_up_for_size(builder);
        builder->state.is_dead = true;
    }
    if (builder->state.is_dead)
        return term_constant(terms, shape, 0);
    switch (expr->kind) {
    case IR_INTEGER_CONSTANT:
        if (shape_is_integer(shape) && shape.form != FORM_ANY)
            return term_constant(terms, shape, expr->integer);
        return term_convert(terms, shape, term_constant(terms, SHAPE_LONG, expr->integer));
    case IR_FLOAT_CONSTANT:
        return term_constant(terms, (Shape){FORM_FLOAT, shape.size}, bits_of_real(expr->real));
    case IR_SYMBOL:
        return unknown_constant(builder, expr->name, shape);
    case IR_UNKNOWN:
        return evaluate_unknown(builder, expr, shape);
    case IR_BUILTIN:
        return term_builtin(terms, expr->builtin, (int)expr->integer);
    case IR_ADDRESS:
        return address_of_object(builder, object_of_variable(builder, expr->variable));
    case IR_FUNCTION_ADDRESS:
        return term_intern(terms, (Term){TERM_FUNCTION, .shape = SHAPE_POINTER, .function = expr->function});
    case IR_FIELD:
        return evaluate_field(builder, expr);
    case IR_INDEX:
        return evaluate_index(builder, expr);
    case IR_LOAD:
        return evaluate_load(builder, expr, shape);
    case IR_STORE:
        return evaluate_store(builder, expr, shape);
    case IR_UPDATE:
        return evaluate_update(builder, expr, shape);
    case IR_EXTRACT:
        return evaluate_extract(builder, expr, shape);
    case IR_AGGREGATE:
        return evaluate_aggregate(builder, expr, shape);
    case IR_UNARY:
        return evaluate_unary(builder, expr, shape);
    case IR_BINARY:
        return evaluate_binary(builder, expr, shape);
    case IR_CONDITIONAL:
        return evaluate_conditional(builder, expr);
    case IR_CAST:
        return term_convert(terms, shape, evaluate(builder, expr->operands[0]));
    case IR_SEQUENCE:
        return evaluate_in_order(builder, expr, shape);
    case IR_CALL:
        return evaluate_call(builder, expr);
    case IR_LAUNCH:
        return evaluate_launch(builder, expr);
    case IR_ASSEMBLY:
        evaluate_assembly(builder, expr);
        break;
    }
    return term_constant(terms, shape, 0);
}
