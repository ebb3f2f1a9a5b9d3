// Loads and stores. Locals live in the state and leave no event; all other memory is accessed through events.
// Host code has one thread, so there the state also remembers what was stored behind pointers.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/host.h"

// A local array of up to this many integers or pointers is followed exactly when its index is not a constant.
enum { MOST_FOLLOWED_ELEMENTS = 16, ALL_MEMORY = 1 << 30 };

static Object *find_object(Builder *builder, const void *scope, const void *name, bool *is_new) {
    const void *key[] = {scope, name};
    void **slot = map_slot(builder->arena, &builder->object_of, (const void *)key, sizeof key);
    *is_new = !*slot;
    if (*is_new) {
        Object *object = *slot = NEW(builder->arena, Object);
        object->id = (uint32_t)builder->objects.count;
        object->space = SPACE_LOCAL;
        PUSH(builder->arena, builder->objects, object);
    }
    return *slot;
}

Object *object_of_variable(Builder *builder, const IrVariable *variable) {
    static const Space spaces[] = {[IR_AUTOMATIC] = SPACE_LOCAL,       [IR_SHARED] = SPACE_SHARED,
                                   [IR_DYNAMIC_SHARED] = SPACE_SHARED, [IR_DEVICE] = SPACE_GLOBAL,
                                   [IR_MANAGED] = SPACE_GLOBAL,        [IR_CONSTANT_MEMORY] = SPACE_CONSTANT,
                                   [IR_HOST_STATIC] = SPACE_HOST};
    bool is_new;
    Object *object = find_object(builder, variable->storage == IR_AUTOMATIC ? builder->frame : NULL,
                                 variable->storage == IR_DYNAMIC_SHARED ? NULL : variable, &is_new);
    if (!is_new)
        return object;
    object->variable = variable;
    object->space = spaces[variable->storage];
    if (variable->storage == IR_AUTOMATIC && builder->frame && builder->frame->caller)
        object->is_alive = &builder->frame->is_running;
    if (variable->constant_value) {
        object->space = SPACE_CONSTANT;
        object->initial = guess(builder, shape_of_type(variable->type), variable->name);
        object->initial = evaluate(builder, variable->constant_value);
    } else if (object->space == SPACE_CONSTANT || object->space == SPACE_HOST ||
               (builder->trace->is_host && object->space != SPACE_LOCAL))
        object->initial = term_input(builder->terms, shape_of_type(variable->type), variable, variable->name);
    return object;
}

Object *result_object(Builder *builder) {
    bool is_new;
    return find_object(builder, builder->frame, builder->frame, &is_new);
}

Term *address_of_object(Builder *builder, Object *object) {
    return term_intern(builder->terms, (Term){TERM_OBJECT, .shape = SHAPE_POINTER, .object = object,
                                              .name = object->variable ? object->variable->name : NULL});
}

Space space_of_address(const Builder *builder, const Term *address) {
    const Term *base = address->base;
    while (base && base->kind == TERM_SELECT)
        base = base->operands[1]->base;
    if (base && base->kind == TERM_OBJECT)
        return base->object->space;
    if (builder->trace->is_host)
        return SPACE_HOST;
    bool is_from_outside = base && base->kind != TERM_OPAQUE &&
                           (base->kind != TERM_PART || base->depends_on & (ON_INPUT | ON_EVENT | ON_LOOP));
    return is_from_outside && !(base->depends_on & ON_GUESS) ? SPACE_GLOBAL : SPACE_UNKNOWN;
}

// The object whose contents the state holds, if any, and the constant part of the offset into it.
typedef struct Location {
    Object *object;
    int64_t offset;
    bool is_exact;
} Location;

static Location locate(Builder *builder, Term *address) {
    Location location = {term_object(address)};
    Term *root = term_split_offset(address, &location.offset);
    location.is_exact = root->kind == TERM_OBJECT;
    if (location.offset < -ALL_MEMORY || location.offset > ALL_MEMORY)
        location.offset = ALL_MEMORY;
    if (location.object && (location.object->space == SPACE_LOCAL || location.object->initial))
        return location;
    if (!builder->trace->is_host)
        return (Location){0};
    bool is_new;
    location.object = find_object(builder, NULL, root, &is_new);
    location.is_exact = true;
    if (is_new) {
        location.object->space = SPACE_HOST;
        location.object->initial = term_input(builder->terms, (Shape){FORM_BYTES, ALL_MEMORY}, root, root->name);
        location.object->initial->latest = root->latest;
    }
    return location;
}

// Numbers that are not followed are as good as data. An integer or a pointer may decide an address, and is a guess.
static TermKind kind_of_unfollowed(Shape shape) {
    return shape.form == FORM_FLOAT || shape.form == FORM_BYTES || shape.form == FORM_ANY ? TERM_OPAQUE : TERM_GUESS;
}

Term *unset(Builder *builder, const Object *object, Shape shape) {
    Term *number = term_constant(builder->terms, SHAPE_LONG, object->id);
    return term_unknown(builder->terms, kind_of_unfollowed(shape), shape, "unset", &number, 1);
}

static Term *contents_of(Builder *builder, const Object *object) {
    Term *contents = state_read(&builder->state, object);
    return contents ? contents
                    : unset(builder, object, object->variable ? shape_of_type(object->variable->type) : SHAPE_INT);
}

// The bytes that an index which is not a constant can reach: the outermost array around the offset.
static Cell indexed_range(Builder *builder, Location location, Term *contents) {
    const IrType *type = location.object->variable->type;
    int64_t start = 0;
    for (size_t i = 0; type->kind == IR_RECORD && i < type->fields.count; i++) {
        const IrField *field = type->fields.items[i];
        int64_t offset = location.offset - start - field->offset;
        bool has_members = field->type->kind == IR_RECORD || field->type->kind == IR_ARRAY;
        if (has_members && offset >= 0 && offset < field->type->size) {
            start += field->offset;
            type = field->type;
            i = (size_t)-1;
        }
    }
    return (Cell){start, term_extract(builder->terms, contents, start, (Shape){FORM_BYTES, shape_of_type(type).size})};
}

static bool is_followed(Cell range, Shape shape) {
    return shape.form != FORM_FLOAT && shape.form != FORM_BYTES &&
           range.value->shape.size / shape.size <= MOST_FOLLOWED_ELEMENTS;
}

static Term *is_at(Builder *builder, Term *address, int64_t offset) {
    return term_binary(builder->terms, OP_EQUAL, SHAPE_BOOL, address,
                       term_offset(builder->terms, address->base, offset));
}

static Term *read_location(Builder *builder, Location location, Term *address, Shape shape) {
    Terms *terms = builder->terms;
    Term *contents = contents_of(builder, location.object);
    const IrVariable *variable = location.object->variable;
    if (location.is_exact && variable && variable->type->kind == IR_OPAQUE)
        return term_extract(terms, contents, location.offset, shape);
    if (location.is_exact)
        return term_member(terms, contents, location.offset, shape);
    Cell range = indexed_range(builder, location, contents);
    if (!is_followed(range, shape))
        return term_unknown(terms, kind_of_unfollowed(shape), shape, "element", (Term *[]){range.value, address}, 2);
    Term *value = term_member(terms, contents, range.offset, shape);
    for (int64_t at = range.offset + shape.size; at < range.offset + range.value->shape.size; at += shape.size)
        value = term_select(terms, is_at(builder, address, at), term_extract(terms, contents, at, shape), value);
    return value;
}

static void write_location(Builder *builder, Location location, Term *address, Term *value, Shape shape) {
    Terms *terms = builder->terms;
    Term *contents = contents_of(builder, location.object);
    const IrVariable *variable = location.object->variable;
    bool is_scalar = variable && variable->type->kind != IR_RECORD && variable->type->kind != IR_ARRAY;
    if (location.is_exact && is_scalar && location.offset == 0 && shape.size >= shape_of_type(variable->type).size)
        contents = value;
    else if (location.is_exact)
        contents = term_insert(terms, contents, location.offset, value);
    else {
        Cell range = indexed_range(builder, location, contents);
        Term *parts[] = {range.value, address, value};
        if (!is_followed(range, shape))
            contents =
                term_insert(terms, contents, range.offset,
                            term_unknown(terms, kind_of_unfollowed(shape), range.value->shape, "array", parts, 3));
        else
            for (int64_t at = range.offset; at < range.offset + range.value->shape.size; at += shape.size)
                contents = term_insert(
                    terms, contents, at,
                    term_select(terms, is_at(builder, address, at), value, term_member(terms, contents, at, shape)));
    }
    state_write(builder, location.object, contents);
}

Term *peek(Builder *builder, Term *address, Shape shape) {
    Location location = locate(builder, address);
    return location.object ? read_location(builder, location, address, shape) : NULL;
}

void poke(Builder *builder, Term *address, Term *value) {
    Location location = locate(builder, address);
    if (location.object)
        write_location(builder, location, address, value, value->shape);
}

Event *emit_access(Builder *builder, Event event) {
    event.space = space_of_address(builder, event.address);
    return emit(builder, event);
}

static bool is_observable(const Builder *builder, const Object *object) {
    return !object || (builder->trace->is_host && (object->space != SPACE_LOCAL || object->is_exposed));
}

void expose(const Builder *builder, const Term *address) {
    if (builder->trace->is_host && term_object(address))
        term_object(address)->is_exposed = true;
}

static bool is_shallow(Term *address, int depth) {
    int64_t offset;
    const Term *root = term_split_offset(address, &offset);
    return root->kind != TERM_SELECT ||
           (depth > 0 && is_shallow(root->operands[1], depth - 1) && is_shallow(root->operands[2], depth - 1));
}

static bool may_be_local(const Term *address) {
    if (address->kind == TERM_SELECT)
        return may_be_local(address->operands[1]) || may_be_local(address->operands[2]);
    return term_object(address) && term_object(address)->space == SPACE_LOCAL;
}

// An address that is one of two, as std::min returns, is accessed as both when either is a local.
static Term *choice_of_locals(Term *address, int64_t *offset) {
    enum { DEEPEST_CHOICE = 4 };
    Term *root = term_split_offset(address, offset);
    return root->kind == TERM_SELECT && is_shallow(root, DEEPEST_CHOICE) && may_be_local(root) ? root : NULL;
}

// Kernels and copies write managed and pinned memory behind the host's back, though rarely its pointers.
static bool may_change_unseen(const Term *address, Shape shape) {
    const Term *base = address->base;
    if (!base || shape.form == FORM_POINTER || shape.form == FORM_BYTES)
        return false;
    if (base->kind == TERM_OBJECT)
        return base->object->space == SPACE_GLOBAL;
    return base->kind == TERM_RESULT && base->event->kind == EVENT_CALL &&
           string_starts_with(base->event->spelling, "cuda");
}

Term *load(Builder *builder, Term *address, Shape shape, Access access) {
    int64_t offset;
    Term *choice = choice_of_locals(address, &offset);
    if (choice) {
        Branch branch = branch_begin(builder, choice->operands[0]);
        Term *first = load(builder, term_offset(builder->terms, choice->operands[1], offset), shape, access);
        branch_otherwise(builder, &branch);
        Term *second = load(builder, term_offset(builder->terms, choice->operands[2], offset), shape, access);
        branch_end(builder, &branch);
        return term_select(builder->terms, choice->operands[0], first, second);
    }
    note_register_use(builder, address, shape, false);
    Location location = locate(builder, address);
    bool is_table = location.object && location.object->space == SPACE_CONSTANT && !location.is_exact &&
                    location.object->initial->kind == TERM_INPUT;
    if (is_table || is_observable(builder, location.object)) {
        Event *event =
            emit_access(builder, (Event){EVENT_LOAD, .address = address, .size = shape.size, .access = access});
        if (is_table || !location.object || access == ACCESS_VOLATILE || may_change_unseen(address, shape))
            return give_result(builder, event, shape);
        return event->value = read_location(builder, location, address, shape);
    }
    return read_location(builder, location, address, shape);
}

void store(Builder *builder, Term *address, Term *value, Shape shape, Access access) {
    int64_t offset;
    Term *choice = choice_of_locals(lift_index_choice(builder, address), &offset);
    if (choice) {
        Branch branch = branch_begin(builder, choice->operands[0]);
        store(builder, term_offset(builder->terms, choice->operands[1], offset), value, shape, access);
        branch_otherwise(builder, &branch);
        store(builder, term_offset(builder->terms, choice->operands[2], offset), value, shape, access);
        branch_end(builder, &branch);
        return;
    }
    note_register_use(builder, address, shape, true);
    Location location = locate(builder, address);
    if (is_observable(builder, location.object))
        emit_access(builder,
                    (Event){EVENT_STORE, .address = address, .size = shape.size, .access = access, .value = value});
    if (location.object)
        write_location(builder, location, address, value, shape);
}
