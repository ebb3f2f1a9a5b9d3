// The parts of the trace builder that only host code needs. Private to this folder.
#pragma once

#include "analyzer/model/trace/builder.h"

// launches.c
// Emits the launch if the call is one of the runtime's or the driver's ways to start a kernel, and returns its status.
// Returns NULL for any other call.
Term *call_launcher(Builder *builder, const Call *call);

// host_calls.c
// Is this host function's body worth following from here?
bool host_follows(Builder *builder, IrFunction *function);
// A call whose body is not followed becomes an EVENT_CALL, which the host model interprets.
Term *call_on_host(Builder *builder, const Call *call);
// To be called after a body was inlined: emits an EVENT_COPY if that copied an object with a destructor.
void emit_copy(Builder *builder, const Call *call);
// Rewrites `&local[condition ? 1 : 0]` as `condition ? &local[1] : &local[0]`, so that a store there is followed.
Term *lift_index_choice(Builder *builder, Term *address);

// Is the address in a local of one of our renderings, or in a temporary there, whose name would mean nothing to the
// user?
bool is_host_library_local(const Builder *builder, const Term *address);

// unknown_calls.c
bool may_write_through(const Call *call, size_t index);
// The shape of what a pointer argument points at. For a void pointer to a local, that of the whole local.
bool pointee_shape(const Call *call, size_t index, Shape *shape);
// The arguments, in which a local that is passed by address stands for its contents.
TermList inputs_of(Builder *builder, const Call *call);
