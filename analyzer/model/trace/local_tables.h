// Arrays that the state holds, when their index is not a constant. Private to this folder.
#pragma once

#include "analyzer/model/trace/builder.h"

Term *table_read(Builder *builder, Object *object, Term *contents, Term *address, Shape shape);
// Returns the new contents.
Term *table_write(Builder *builder, Object *object, Term *contents, Term *address, Term *value, Shape shape);
// Notes that a loop carries some of the object.
void table_note_carried(Builder *builder, const Object *object, Term *carried);
// Adds to the hints the arrays that the finished trace shows to matter.
void tables_find_needed(Builder *builder);
