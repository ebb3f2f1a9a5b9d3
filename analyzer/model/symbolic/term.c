// The table that shares terms, and walks over them.
#include "analyzer/model/symbolic/term.h"

Shape shape_of_type(const IrType *type) {
    int32_t size = type->size < 1 ? 1 : type->size > INT32_MAX ? INT32_MAX : (int32_t)type->size;
    switch (type->kind) {
    case IR_BOOL:
        return SHAPE_BOOL;
    case IR_INTEGER:
        return (Shape){type->is_signed ? FORM_SIGNED : FORM_UNSIGNED, size};
    case IR_FLOAT:
        return (Shape){FORM_FLOAT, size};
    case IR_POINTER:
        return SHAPE_POINTER;
    case IR_ARRAY:
    case IR_RECORD:
        return (Shape){FORM_BYTES, size};
    default:
        return (Shape){FORM_ANY, 4};
    }
}

static uint64_t hash_term(const Term *term) {
    uint64_t hash = hash_pair(term->kind | term->operation << 8 | term->shape.form << 16, (uint64_t)term->value);
    hash = hash_pair(hash + (uint64_t)term->shape.size, (uintptr_t)term->source);
    for (int i = 0; i < 3 && term->operands[i]; i++)
        hash = hash_pair(hash, term->operands[i]->id);
    for (uint32_t i = 0; i < term->cell_count; i++)
        hash = hash_pair(hash + (uint64_t)term->cells[i].offset, term->cells[i].value->id);
    return hash;
}

static bool is_same(const Term *a, const Term *b) {
    return a->kind == b->kind && a->operation == b->operation && shape_equals(a->shape, b->shape) &&
           a->value == b->value && a->source == b->source && a->operands[0] == b->operands[0] &&
           a->operands[1] == b->operands[1] && a->operands[2] == b->operands[2] && a->cell_count == b->cell_count &&
           (!a->cell_count || !memcmp(a->cells, b->cells, a->cell_count * sizeof *a->cells));
}

// The hash is kept beside the term's number, so that a search reads no other term and growing reads none at all.
struct TermSlot {
    uint32_t hash;
    uint32_t number; // 1 + the term's id; 0 if the slot is free
};

// With no key, the first free slot.
static TermSlot *find_slot(const Terms *terms, uint32_t hash, const Term *key) {
    for (size_t at = hash;; at++) {
        TermSlot *slot = &terms->slots[at & (terms->capacity - 1)];
        if (!slot->number || (key && slot->hash == hash && is_same(terms->all.items[slot->number - 1], key)))
            return slot;
    }
}

static void grow_table(Terms *terms) {
    const TermSlot *old = terms->slots, *end = old ? old + terms->capacity : NULL;
    terms->capacity = terms->capacity ? terms->capacity * 4 : 256;
    terms->slots = NEW_ARRAY(terms->arena, TermSlot, terms->capacity);
    for (; old != end; old++)
        if (old->number)
            *find_slot(terms, old->hash, NULL) = *old;
}

static Term *base_of_operation(const Term *term) {
    Term *left = term->operands[0]->base, *right = term->operands[1] ? term->operands[1]->base : NULL;
    switch (term->operation) {
    case OP_ADD:
        return left ? left : right;
    case OP_SUBTRACT:
        return right ? NULL : left;
    case OP_AND:
        // Rounding an address keeps its base; taking its low bits does not.
        return term_is_constant(term->operands[1]) && (uint64_t)term->operands[1]->value < 4096 ? NULL : left;
    case OP_CONVERT:
    case OP_OR:
    case OP_XOR:
        return term->shape.size >= 4 && term->shape.form != FORM_FLOAT ? left : NULL;
    default:
        return NULL;
    }
}

static Term *find_base(Term *term) {
    Term *base = NULL;
    if (term->kind == TERM_OPERATION)
        base = base_of_operation(term);
    else if (term->kind == TERM_CARRIED)
        base = term->carried->initial->base;
    else if (term->kind == TERM_SELECT) {
        Term *first = term->operands[1]->base, *second = term->operands[2]->base;
        base = !first ? second : !second || first == second ? first : term;
    }
    return base || term->shape.form != FORM_POINTER || term->kind == TERM_CONSTANT ? base : term;
}

static void inherit(Term *term, const Term *part) {
    term->depends_on |= part->depends_on;
    if (part->latest && (!term->latest || term->latest->id < part->latest->id))
        term->latest = part->latest;
}

static void summarise(Term *term) {
    static const unsigned of_builtin[] = {ON_THREAD, ON_BLOCK, 0, ON_GRID_SIZE, ON_THREAD, ON_BLOCK, ON_BLOCK, 0};
    for (int i = 0; i < 3 && term->operands[i]; i++)
        inherit(term, term->operands[i]);
    for (uint32_t i = 0; i < term->cell_count; i++)
        inherit(term, term->cells[i].value);
    if (term->kind == TERM_BUILTIN)
        term->depends_on = of_builtin[term->value / 3];
    else if (term->kind == TERM_INPUT)
        term->depends_on = ON_INPUT;
    else if (term->kind == TERM_GUESS)
        term->depends_on |= ON_GUESS;
    else if (term->kind == TERM_RESULT || term->kind == TERM_CARRIED) {
        term->depends_on = term->kind == TERM_RESULT ? ON_EVENT : ON_LOOP;
        term->latest = term;
    }
    term->base = find_base(term);
}

Term *term_intern(Terms *terms, Term key) {
    if (terms->all.count * 3 >= terms->capacity * 2)
        grow_table(terms);
    uint32_t hash = (uint32_t)hash_term(&key);
    TermSlot *slot = find_slot(terms, hash, &key);
    if (slot->number)
        return terms->all.items[slot->number - 1];
    Term *term = arena_copy(terms->arena, &key, sizeof key);
    if (key.cell_count)
        term->cells = arena_copy(terms->arena, key.cells, key.cell_count * sizeof *key.cells);
    term->id = (uint32_t)terms->all.count;
    PUSH(terms->arena, terms->all, term);
    *slot = (TermSlot){hash, term->id + 1};
    summarise(term);
    return term;
}

Term *term_split_offset(Term *address, int64_t *bytes) {
    bool has_offset = term_is(address, OP_ADD) && term_is_constant(address->operands[1]);
    *bytes = has_offset ? address->operands[1]->value : 0;
    return has_offset ? address->operands[0] : address;
}

Term *term_without_conversions(Term *term) {
    while (term_is(term, OP_CONVERT) || term->kind == TERM_BOUNDED)
        term = term->operands[0];
    return term;
}

Object *term_object(const Term *address) {
    return address->base && address->base->kind == TERM_OBJECT ? address->base->object : NULL;
}

void term_walk(TermWalk *walk, Term *root) {
    if (!root || map_get_pointer(&walk->seen, root))
        return;
    map_put_pointer(walk->arena, &walk->seen, root, root);
    if (!walk->visit(walk, root))
        return;
    for (int i = 0; i < 3; i++)
        term_walk(walk, root->operands[i]);
    for (uint32_t i = 0; i < root->cell_count; i++)
        term_walk(walk, root->cells[i].value);
}

typedef struct Collection {
    Arena *arena;
    TermKind kind;
    TermList found;
} Collection;

static bool collect_one(TermWalk *walk, Term *term) {
    Collection *collection = walk->context;
    if (term->kind == collection->kind)
        PUSH(collection->arena, collection->found, term);
    return true;
}

TermList term_collect(Arena *arena, Term *root, TermKind kind) {
    Collection collection = {arena, kind};
    TermWalk walk = {arena_create(), collect_one, &collection};
    term_walk(&walk, root);
    arena_destroy(walk.arena);
    return collection.found;
}

typedef struct InputSearch {
    InputTest *test;
    const void *context;
    bool is_found;
} InputSearch;

static bool test_input(TermWalk *walk, Term *term) {
    InputSearch *search = walk->context;
    search->is_found = search->is_found || (term->kind == TERM_INPUT && search->test(term, search->context));
    return !search->is_found && term->depends_on & ON_INPUT;
}

bool term_has_input(Term *root, InputTest *test, const void *context) {
    InputSearch search = {test, context};
    TermWalk walk = {arena_create(), test_input, &search};
    term_walk(&walk, root);
    arena_destroy(walk.arena);
    return search.is_found;
}

static bool is_among(const Term *input, const void *inputs) {
    return map_get_pointer(inputs, input);
}

bool has_input_among(Term *root, const Map *inputs) {
    return term_has_input(root, is_among, inputs);
}

static Term *import_record(Terms *terms, Map *imported, const Term *foreign) {
    Cell *cells = NEW_ARRAY(terms->arena, Cell, foreign->cell_count);
    for (uint32_t i = 0; i < foreign->cell_count; i++)
        cells[i] = (Cell){foreign->cells[i].offset, term_import(terms, imported, foreign->cells[i].value)};
    return term_insert_all(terms, term_import(terms, imported, foreign->operands[0]), cells, foreign->cell_count);
}

static bool is_imported_by_parts(const Term *term) {
    return term->kind == TERM_INPUT || term->kind == TERM_CONSTANT || term->kind == TERM_OPERATION ||
           term->kind == TERM_SELECT || term->kind == TERM_BOUNDED;
}

static Term *import_parts(Terms *terms, Map *imported, Term *foreign) {
    Term *copy = map_get_pointer(imported, foreign);
    if (copy)
        return copy;
    if (foreign->kind == TERM_RECORD)
        copy = import_record(terms, imported, foreign);
    else if (is_imported_by_parts(foreign)) {
        Term key = {foreign->kind,
                    foreign->operation,
                    foreign->shape,
                    foreign->value,
                    {foreign->source},
                    .name = foreign->name,
                    .is_compile_time = foreign->is_compile_time};
        for (int i = 0; i < 3 && foreign->operands[i]; i++)
            key.operands[i] = import_parts(terms, imported, foreign->operands[i]);
        copy = term_intern(terms, key);
    } else if (foreign->kind == TERM_PART)
        copy = term_extract(terms, import_parts(terms, imported, foreign->operands[0]), foreign->value, foreign->shape);
    else
        copy = term_input(terms, foreign->shape, foreign, foreign->name);
    map_put_pointer(terms->arena, imported, foreign, copy);
    return copy;
}

static bool count_part(TermWalk *walk, Term *term) {
    int *room = walk->context;
    return --*room > 0 && (is_imported_by_parts(term) || term->kind == TERM_PART);
}

// A value that a whole program's branches have gone into says nothing more than an unknown does, and every run of the
// kernel would have to work it out.
static bool is_too_intricate(Term *term) {
    enum { MOST_PARTS = 1000 };
    int room = MOST_PARTS;
    TermWalk walk = {arena_create(), count_part, &room};
    term_walk(&walk, term);
    arena_destroy(walk.arena);
    return room <= 0;
}

Term *term_import(Terms *terms, Map *imported, Term *foreign) {
    if (foreign->operands[0] && foreign->kind != TERM_RECORD && !map_get_pointer(imported, foreign) &&
        is_too_intricate(foreign))
        map_put_pointer(terms->arena, imported, foreign, term_input(terms, foreign->shape, foreign, "host value"));
    return import_parts(terms, imported, foreign);
}
