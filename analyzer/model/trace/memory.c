// Loads and stores. Locals live in the state and leave no event; all other memory is accessed through events.
// Host code has one thread, so there the state also remembers what was stored behind pointers.
#include "analyzer/base/text.h"
#include "analyzer/model/trace/host.h"
#include "analyzer/model/trace/local_tables.h"

enum { ALL_MEMORY = 1 << 30 };

static Object *find_object(Builder *builder, const void *scope, const void *name, bool *is_new) {
    const void *key[] = {scope, name};
    void **slot = map_slot(builder->scratch, &builder->object_of, (const void *)key, sizeof key);
    *is_new = !*slot;
    if (*is_new) {
        Object *object = *slot = NEW(builder->arena, Object);
        object->id = (uint32_t)builder->objects.count;
        object->space = SPACE_LOCAL;
        PUSH(builder->scratch, builder->objects, object);
    }
    return *slot;
}

Object *object_of_variable(Builder *builder, const IrVariable *variable) {
    static const Space spaces[] = {[IR_AUTOMATIC] = SPACE_LOCAL,       [IR_SHARED] = SPACE_SHARED,
                                   [IR_DYNAMIC_SHARED] = SPACE_SHARED, [IR_DEVICE] = SPACE_GLOBAL,
                                   [IR_MANAGED] = SPACE_GLOBAL,        [IR_CONSTANT_MEMORY] = SPACE_CONSTANT,
                                   [IR_HOST_STATIC] = SPACE_HOST};
    bool is_new;
    Object *object = find_object(builder, variable->storage == IR_AUTOMATIC ? builder->locals : NULL,
                                 variable->storage == IR_DYNAMIC_SHARED ? NULL : variable, &is_new);
    if (!is_new)
        return object;
    object->variable = variable;
    object->space = spaces[variable->storage];
    if (variable->storage == IR_AUTOMATIC && builder->frame && builder->frame->caller) {
        object->is_alive = &builder->locals->is_alive;
        PUSH(builder->scratch, builder->locals->objects, object);
    }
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
    return find_object(builder, builder->locals, builder->locals, &is_new);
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
TermKind kind_of_unfollowed(Shape shape) {
    return shape.form == FORM_FLOAT || shape.form == FORM_BYTES || shape.form == FORM_ANY ? TERM_OPAQUE : TERM_GUESS;
}

Term *unset(Builder *builder, const Object *object, Shape shape) {
    Term *number = term_constant(builder->terms, SHAPE_LONG, object->id);
    return term_unknown(builder->terms, kind_of_unfollowed(shape), shape, TERM_UNSET, &number, 1);
}

static Term *contents_of(Builder *builder, const Object *object) {
    Term *contents = state_read(&builder->state, object);
    return contents ? contents
                    : unset(builder, object, object->variable ? shape_of_type(object->variable->type) : SHAPE_INT);
}

static Term *read_location(Builder *builder, Location location, Term *address, Shape shape) {
    Terms *terms = builder->terms;
    Term *contents = contents_of(builder, location.object);
    const IrVariable *variable = location.object->variable;
    if (location.is_exact && variable && variable->type->kind == IR_OPAQUE)
        return term_extract(terms, contents, location.offset, shape);
    if (location.is_exact)
        return term_member(terms, contents, location.offset, shape);
    return table_read(builder, location.object, contents, address, shape);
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
    else
        contents = table_write(builder, location.object, contents, address, value, shape);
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

// Whether a pointer that is chosen among several may be to a local. It is false once the choices pass `budget`.
static bool may_be_local(const Term *address, int *budget) {
    const Term *base = address->base;
    if (!base || base->kind != TERM_SELECT)
        return term_object(address) && term_object(address)->space == SPACE_LOCAL;
    if (--*budget < 0)
        return false;
    bool is_first_local = may_be_local(base->operands[1], budget);
    return may_be_local(base->operands[2], budget) || is_first_local;
}

static bool mixes_spaces(const Builder *builder, const Term *choice) {
    return (space_of_address(builder, choice->operands[1]) == SPACE_SHARED) !=
               (space_of_address(builder, choice->operands[2]) == SPACE_SHARED) &&
           choice->operands[1]->base && choice->operands[2]->base;
}

// The address with `chosen` in the place of its base.
static Term *rebased(Builder *builder, Term *address, Term *chosen) {
    if (address == address->base)
        return chosen;
    if (term_is(address, OP_ADD) && address->operands[0]->base == address->base)
        return term_binary(builder->terms, OP_ADD, address->shape, rebased(builder, address->operands[0], chosen),
                           address->operands[1]);
    Term *distance = term_binary(builder->terms, OP_SUBTRACT, SHAPE_LONG, address, address->base);
    return term_binary(builder->terms, OP_ADD, SHAPE_POINTER, chosen, distance);
}

// An address that is one of two, as std::min returns, is accessed as both when either is a local, or only one is
// shared. Returns the condition and fills in the two, or returns NULL.
static Term *choice_of_locals(Builder *builder, Term *address, Term *arms[2]) {
    enum { MOST_CHOICES = 64 };
    int budget = MOST_CHOICES;
    int64_t offset;
    Term *choice = term_split_offset(address, &offset);
    bool is_outermost = choice->kind == TERM_SELECT;
    choice = is_outermost ? choice : address->base;
    if (!choice || choice->kind != TERM_SELECT || !(may_be_local(choice, &budget) || mixes_spaces(builder, choice)))
        return NULL;
    if (budget < 0) {
        if (!builder->trace->is_host)
            give_up(builder, CAUSE_ADDRESS_UNKNOWN, "a pointer is chosen among too many variables");
        return NULL;
    }
    for (int i = 0; i < 2; i++)
        arms[i] = is_outermost ? term_offset(builder->terms, choice->operands[1 + i], offset)
                               : rebased(builder, address, choice->operands[1 + i]);
    // Where one of the two is null, the access is to the other.
    for (int i = 0; i < 2; i++)
        arms[i] = term_is_constant(arms[i]) ? arms[!i] : arms[i];
    return choice->operands[0];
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
    Term *arms[2], *choice = choice_of_locals(builder, address, arms);
    if (choice) {
        Branch branch = branch_begin(builder, choice);
        Term *first = load(builder, arms[0], shape, access);
        branch_otherwise(builder, &branch);
        Term *second = load(builder, arms[1], shape, access);
        branch_end(builder, &branch);
        return term_select(builder->terms, choice, first, second);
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
    Term *arms[2], *choice = choice_of_locals(builder, lift_index_choice(builder, address), arms);
    if (choice) {
        Branch branch = branch_begin(builder, choice);
        store(builder, arms[0], value, shape, access);
        branch_otherwise(builder, &branch);
        store(builder, arms[1], value, shape, access);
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
