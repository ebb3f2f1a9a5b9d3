// Following an array under a variable index costs a choice for each element, and most arrays in registers only hold
// data. So a trace is first built with all but the smallest arrays left unknown. If one of those then turns up in an
// address or a condition, it is a table, and the trace is built again with that array followed:
//
//     int order[40] = {...};  tile[order[threadIdx.x]] = x;      // test_lowering.py, "long_table"
#include "analyzer/model/trace/local_tables.h"

#include "analyzer/base/text.h"

enum { MOST_COORDINATES = 4, MOST_ALWAYS_FOLLOWED = 16, MOST_WRITTEN_ELEMENTS = 256 };

// The places that an index can reach: `count` of them, `stride` bytes apart from `first`, all within `range`.
typedef struct Slots {
    Cell range;
    int64_t first, stride, count;
} Slots;

// The outermost array around the offset.
static Cell indexed_range(Builder *builder, const IrType *type, int64_t offset, Term *contents) {
    int64_t start = 0;
    for (size_t i = 0; type->kind == IR_RECORD && i < type->fields.count; i++) {
        const IrField *field = type->fields.items[i];
        int64_t inside = offset - start - field->offset;
        bool has_members = field->type->kind == IR_RECORD || field->type->kind == IR_ARRAY;
        if (has_members && inside >= 0 && inside < field->type->size) {
            start += field->offset;
            type = field->type;
            i = (size_t)-1;
        }
    }
    return (Cell){start, term_extract(builder->terms, contents, start, (Shape){FORM_BYTES, shape_of_type(type).size})};
}

// A number that divides the distance of the address from its object; 0 for the object itself.
static int64_t stride_of(const Term *term) {
    if (term->kind == TERM_OBJECT)
        return 0;
    if (term_is(term, OP_MULTIPLY) && term_is_constant(term->operands[1]) && term->operands[1]->value > 0)
        return term->operands[1]->value;
    if (!term_is(term, OP_ADD) || term->shape.form != FORM_POINTER)
        return 1;
    int64_t divisor = stride_of(term->operands[0]);
    for (int64_t other = stride_of(term->operands[1]), rest; other; other = rest) {
        rest = divisor % other;
        divisor = other;
    }
    return divisor;
}

static Slots slots_of(Builder *builder, const Object *object, Term *contents, Term *address, Shape shape) {
    int64_t offset, stride = stride_of(term_split_offset(address, &offset));
    offset = offset < INT32_MIN || offset > INT32_MAX ? 0 : offset;
    Slots slots = {indexed_range(builder, object->variable->type, offset, contents), .stride = shape.size};
    int64_t skipped = 0, size = slots.range.value->shape.size;
    if (stride > shape.size && stride < size) {
        slots.stride = stride;
        skipped = ((offset - slots.range.offset) % stride + stride) % stride;
    }
    slots.first = slots.range.offset + skipped;
    slots.count = size - skipped < shape.size ? 1 : (size - skipped - shape.size) / slots.stride + 1;
    return slots;
}

static bool is_table(const Builder *builder, const Object *object) {
    return map_get_pointer(&builder->hints->is_table, object->variable);
}

static bool is_followed(const Builder *builder, const Object *object, Slots slots, Shape shape, int64_t most) {
    if (shape.form == FORM_FLOAT)
        return false;
    if (is_table(builder, object))
        return slots.count * (shape.form == FORM_BYTES ? (shape.size + 3) / 4 : 1) <= most;
    return shape.form != FORM_BYTES && slots.count <= MOST_ALWAYS_FOLLOWED;
}

// A table that is too long to follow is a guess whatever it holds, which the ledger then reports where it is used.
static Term *unfollowed(Builder *builder, const Object *object, Shape element, Shape shape, Term *const *parts,
                        size_t count) {
    TermKind kind = is_table(builder, object) && element.form != FORM_FLOAT ? TERM_GUESS : kind_of_unfollowed(element);
    Term *unknown = term_unknown(builder->terms, kind, shape, count == 2 ? "element" : "array", parts, count);
    if (element.form != FORM_FLOAT)
        map_put_pointer(builder->arena, &builder->table_behind, unknown, object->variable);
    return unknown;
}

static Term *compare_with(Builder *builder, Operation comparison, Term *address, int64_t offset) {
    return term_binary(builder->terms, comparison, SHAPE_BOOL, address,
                       term_offset(builder->terms, address->base, offset));
}

// Long tables are halved, so that the term stays shallow.
static Term *choose(Builder *builder, Slots slots, Term *contents, Term *address, Shape shape) {
    Terms *terms = builder->terms;
    if (slots.count > MOST_ALWAYS_FOLLOWED) {
        Slots low = slots, high = slots;
        low.count = slots.count / 2;
        high.count -= low.count;
        high.first += low.count * slots.stride;
        Term *lower = choose(builder, low, contents, address, shape);
        return term_select(terms, compare_with(builder, OP_LESS, address, high.first), lower,
                           choose(builder, high, contents, address, shape));
    }
    builder->steps += slots.count;
    Term *value = term_member(terms, contents, slots.first, shape);
    for (int64_t i = 1, at = slots.first + slots.stride; i < slots.count; i++, at += slots.stride)
        value = term_select(terms, compare_with(builder, OP_EQUAL, address, at),
                            term_extract(terms, contents, at, shape), value);
    return value;
}

Term *table_read(Builder *builder, Object *object, Term *contents, Term *address, Shape shape) {
    Slots slots = slots_of(builder, object, contents, address, shape);
    if (is_followed(builder, object, slots, shape, MOST_TABLE_CELLS))
        return choose(builder, slots, contents, address, shape);
    // What was last written at this very index is known all the same.
    const Term *array = slots.range.value;
    if (array->kind == TERM_OPAQUE && string_equals(array->name, "array") && array->operands[1] == address &&
        shape_equals(array->operands[2]->shape, shape))
        return array->operands[2];
    return unfollowed(builder, object, shape, shape, (Term *[]){slots.range.value, address}, 2);
}

Term *table_write(Builder *builder, Object *object, Term *contents, Term *address, Term *value, Shape shape) {
    Terms *terms = builder->terms;
    Slots slots = slots_of(builder, object, contents, address, shape);
    if (shape.form != FORM_FLOAT) {
        map_put_pointer(builder->arena, &builder->is_indexed, object, object);
        if (is_table(builder, object) || (shape.form != FORM_BYTES && slots.count <= MOST_COORDINATES))
            loop_note_table_write(builder, address, shape, is_table(builder, object));
    }
    if (!is_followed(builder, object, slots, shape, MOST_WRITTEN_ELEMENTS))
        return term_insert(terms, contents, slots.range.offset,
                           unfollowed(builder, object, shape, slots.range.value->shape,
                                      (Term *[]){slots.range.value, address, value}, 3));
    Cell cells[MOST_WRITTEN_ELEMENTS];
    builder->steps += slots.count;
    for (int64_t i = 0, at = slots.first; i < slots.count; i++, at += slots.stride)
        cells[i] = (Cell){at, term_select(terms, compare_with(builder, OP_EQUAL, address, at), value,
                                          term_member(terms, contents, at, shape))};
    return term_insert_all(terms, contents, cells, (uint32_t)slots.count);
}

void table_note_carried(Builder *builder, const Object *object, Term *carried) {
    if (map_get_pointer(&builder->is_indexed, object))
        map_put_pointer(builder->arena, &builder->table_behind, carried, object->variable);
}

typedef struct Demand {
    Builder *builder;
    TermList pending; // what lies behind the carried values and results that were met
    bool is_address;
} Demand;

// A small array that a loop fills is followed already. Only for an address is it worth unrolling that loop.
static bool note_demand(TermWalk *walk, Term *term) {
    Demand *demand = walk->context;
    Hints *hints = demand->builder->hints;
    if (term->shape.form == FORM_FLOAT)
        return false;
    const IrVariable *table = map_get_pointer(&demand->builder->table_behind, term);
    if (table && (demand->is_address || term->kind != TERM_CARRIED))
        map_put_pointer(hints->arena, &hints->is_table, table, table);
    if (term->kind == TERM_CARRIED) {
        PUSH(walk->arena, demand->pending, term->carried->initial);
        PUSH(walk->arena, demand->pending, term->carried->next);
    } else if (term->kind == TERM_RESULT && term->event->kind == EVENT_COLLECTIVE)
        PUSH(walk->arena, demand->pending, term->event->value);
    return true;
}

static void demand(TermWalk *walk, Term *root) {
    TermList *pending = &((Demand *)walk->context)->pending;
    term_walk(walk, root);
    while (pending->count)
        term_walk(walk, pending->items[--pending->count]);
}

void tables_find_needed(Builder *builder) {
    if (!builder->table_behind.count)
        return;
    Demand wanted = {builder, .is_address = true};
    TermWalk walk = {arena_create(), note_demand, &wanted};
    FOR_EACH (at, builder->trace->events) {
        const Event *event = *at;
        Term *const uses[] = {event->address,    event->barrier, event->mask, event->lane,
                              event->identifier, event->count,   event->bytes};
        for (size_t i = 0; i < COUNT_OF(uses); i++)
            demand(&walk, uses[i]);
        if (event->kind == EVENT_MBARRIER)
            demand(&walk, event->value);
    }
    wanted.is_address = false;
    FOR_EACH (node, builder->trace->nodes)
        demand(&walk, (*node)->condition);
    arena_destroy(walk.arena);
}
