// The symbolic execution that turns IR into a trace. Private to this folder.
#pragma once

#include "analyzer/model/trace/trace.h"

// Several times what the largest real kernels take; a call tree that doubles at each level ends here.
enum { MOST_DEVICE_STEPS = 8000000, MOST_HOST_STEPS = 1500000, MOST_STEPS_AS_WRITTEN = 500000, LEAST_STEPS = 100000 };

// A persistent map from objects to their contents: copying a State is a snapshot.
typedef struct Contents Contents;

typedef struct PtxState PtxState;

typedef struct State {
    Contents *contents;
    const Guard *guard;
    bool is_dead; // no path leads here
} State;

// A block, loop or call that is being executed.
typedef struct Region {
    struct Region *outer;
    const IrStmt *statement; // NULL for a call
    Node *node;
    NodeList *outer_list;
    const Guard *entry_guard;
    const Loop *loop; // around it
    bool is_escaped;  // some path leaves it for a place further out
    VECTOR(State) exits;
    VECTOR(const IrStmt *) to_destroy;
} Region;

// What one build of a trace has learned for the next. Both are sets of IrVariables.
typedef struct Hints {
    Arena *arena;
    Map is_uniform; // parameters that must be the same in all threads
    Map is_table;   // local arrays whose elements decide an address or a branch
} Hints;

// The objects of one call's variables. Device code hands them on to the next call of the same function, since a
// template library makes hundreds of thousands of calls.
typedef struct Locals {
    bool is_alive;
    VECTOR(Object *) objects;
} Locals;

typedef struct Builder {
    TraceContext *context;
    Trace *trace;
    Arena *arena;   // the trace's
    Arena *scratch; // for what the finished trace has no use for
    Terms *terms;
    State state;
    uint32_t epoch; // nodes of `contents` made in this epoch are in no snapshot, and may be changed in place
    const Frame *frame;
    Region *region;
    Loop *loop;
    NodeList *list; // where new nodes go
    Node *spare_nodes;
    Locals *locals; // of the innermost call
    IrPosition position;
    int64_t steps, most_steps;
    bool is_result_unused; // of the call that is about to be evaluated
    PtxState *ptx;         // NULL until the first inline PTX
    VECTOR(Object *) objects;
    Hints *hints;
    Map table_behind, is_indexed; // see local_tables.c
    Map object_of, locals_of, frame_of, changed_by_loop, is_inlined, place_numbers;
} Builder;

// state.c
Term *state_read(const State *state, const Object *object);
void state_write(Builder *builder, const Object *object, Term *contents);
State state_snapshot(Builder *builder);
void state_assume(Builder *builder, Term *condition);
// Joins `other` into the current state. No thread is in both.
void state_merge(Builder *builder, State other);
typedef void ChangeVisitor(Builder *builder, void *context, Object *object, Term *before, Term *after);
void state_visit_changes(Builder *builder, const State *before, ChangeVisitor *visit, void *context);

// control.c
typedef struct Branch {
    Node *node;
    NodeList *outer_list;
    State other;
} Branch;

Site current_site(const Builder *builder);
// A constant that tells this place from the others. Unlike its offset, it stays the same after an edit further up.
Term *number_of_place(Builder *builder, IrPosition position);
Node *new_node(Builder *builder, NodeKind kind);
void append_node(Builder *builder, Node *node);
Event *emit(Builder *builder, Event event);
Term *give_result(Builder *builder, Event *event, Shape shape);
void emit_stop(Builder *builder);
// Enters the current place in the ledger. Whatever passes over code that could matter must call this.
void give_up(Builder *builder, Cause cause, const char *format, ...) PRINTF_LIKE(3, 4);
void give_up_for_size(Builder *builder);
Branch branch_begin(Builder *builder, Term *condition);
void branch_otherwise(Builder *builder, Branch *branch);
void branch_end(Builder *builder, Branch *branch);
void region_begin(Builder *builder, Region *region, const IrStmt *statement, NodeKind kind);
void region_leave(Builder *builder, Region *target);
void region_destroy_locals(Builder *builder, const Region *region);
void region_end(Builder *builder, Region *region);

// statements.c, loops.c, expressions.c
void execute(Builder *builder, const IrStmt *statement);
void execute_loop(Builder *builder, const IrStmt *statement);
// A local array is written at a variable index. It is needed if its elements are known to decide an address or a
// branch.
void loop_note_table_write(Builder *builder, const Term *address, Shape shape, bool is_needed);
Term *evaluate(Builder *builder, const IrExpr *expr);
Term *guess(Builder *builder, Shape shape, const char *what);

// memory.c
Object *object_of_variable(Builder *builder, const IrVariable *variable);
Term *unset(Builder *builder, const Object *object, Shape shape); // what a local holds before it is written
TermKind kind_of_unfollowed(Shape shape);
Object *result_object(Builder *builder);
Term *address_of_object(Builder *builder, Object *object);
Space space_of_address(const Builder *builder, const Term *address);
Term *load(Builder *builder, Term *address, Shape shape, Access access);
void store(Builder *builder, Term *address, Term *value, Shape shape, Access access);
// What a local, or tracked host memory, holds at the address, with no event; NULL for other memory.
Term *peek(Builder *builder, Term *address, Shape shape);
// Stores to such memory with no event.
void poke(Builder *builder, Term *address, Term *value);
// Makes events of the later accesses to a host local.
void expose(const Builder *builder, const Term *address);
Event *emit_access(Builder *builder, Event event);

// calls.c
typedef struct Call {
    IrFunction *function;
    const IrExpr *expr; // NULL for a destructor at the end of a scope
    const void *key;    // tells this call from the others of its caller
    TermList arguments;
    Shape result;
    bool is_result_unused;
    bool is_pure; // as far as can be told, though its body is not followed
} Call;

Term *evaluate_call(Builder *builder, const IrExpr *expr);
Term *evaluate_launch(Builder *builder, const IrExpr *expr);
Term *perform_call(Builder *builder, const Call *call);
Term *inline_call(Builder *builder, const Call *call);

// indirect_calls.c
Term *call_through_pointer(Builder *builder, Call call, Term *callee);
Term *call_virtual(Builder *builder, Call call);

// tables.c
Term *inline_or_look_up(Builder *builder, const Call *call);
// A template parameter, a missing macro or the like. The name must live as long as the module.
Term *unknown_constant(Builder *builder, const char *name, Shape shape);

// unknown_calls.c
Term *call_without_body(Builder *builder, const Call *call);

// primitives.c; returns NULL if the function is no primitive.
Term *call_primitive(Builder *builder, const Call *call);
// Emits an atomic or a collective, and returns its result.
Term *emit_atomic(Builder *builder, Event event, Shape shape);
Term *emit_collective(Builder *builder, Event event, Shape shape);
Term *thread_rank(Builder *builder);
// The name that the user wrote: that of the outermost library call, or else `name`.
const char *spelling_of_call(const Builder *builder, const char *name);
// Like emit_access, but keeps a space that the event already has.
Event *emit_in_known_space(Builder *builder, Event event);
// Gives an asynchronous access its size, or a pattern if that is no constant.
void set_extent(Builder *builder, Event *event, Term *bytes);

// ptx/
void evaluate_assembly(Builder *builder, const IrExpr *expr);
// Runs the text of an INTRINSIC_PTX on the call's arguments.
Term *call_as_ptx(Builder *builder, const Call *call, const char *text);
// To be called for each access to a local. Emits an event if wgmma takes that local as an operand.
void note_register_use(Builder *builder, Term *address, Shape shape, bool writes);
