// Template arguments: binding them, reading them from text, and the specialization that they select.
#pragma once

#include "analyzer/base/text.h"
#include "analyzer/frontend/lower/lowerer.h"

// A type or a name as text, with the cursors that libclang gives for the names and expressions in it.
typedef struct Written {
    const char *at;
    Cursors children;
    size_t next; // the first child whose expression is not yet taken
} Written;

// binding.c
const Binding *lower_bind(Lowerer *lw, CXCursor owner, const Binding *parent, TemplateArguments arguments);
const Binding *lower_bind_instance(Lowerer *lw, CXCursor instance, const IrType *type, const Binding *parent);
const Binding *lower_binding_for(const Binding *binding, CXCursor declaration); // the part that applies to it
const TemplateArgument *lower_argument_named(TemplateArguments arguments, const char *name);
TemplateArguments lower_arguments_of(const Binding *binding);
const TemplateArgument *lower_bound(const Binding *binding, const char *name);
const char *lower_pack_element_name(Lowerer *lw, const char *pack, size_t index);
void lower_default_template_arguments(Lowerer *lw, CXCursor owner, const Binding *parent, TemplateArguments *arguments);
TemplateArgument lower_instance_argument(Lowerer *lw, CXCursor instance, unsigned index, const char *name);
// The same for two constant expressions that are written alike; 0 for NULL.
uint64_t lower_hash_value(const IrExpr *expr);

// specialization.c
CXCursor lower_specialization(Lowerer *lw, CXCursor owner, TemplateArguments *arguments); // or the template itself

// written.c
const IrType *lower_parse_type(Lowerer *lw, Written *written);
const IrType *lower_parse_qualifier(Lowerer *lw, Written *written); // stops at the last name; NULL if no class
TemplateArguments lower_parse_arguments(Lowerer *lw, Written *written, CXCursor owner);
