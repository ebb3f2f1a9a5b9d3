// The parameters of a kernel template as written, each with the arguments that it plausibly takes.
#pragma once

#include "analyzer/frontend/sources/neighbours.h"
#include "analyzer/frontend/sources/sources.h"

typedef enum ParameterKind { PARAMETER_TYPE, PARAMETER_INTEGER, PARAMETER_TRUTH, PARAMETER_OTHER } ParameterKind;

typedef struct TemplateParameter {
    ParameterKind kind;
    const Token *first, *name; // the name is NULL if it has none
    const Token *fallback;     // the start of its default, or NULL
    StringList candidates;     // the likeliest first; empty if it has a default
} TemplateParameter;

typedef VECTOR(TemplateParameter) TemplateParameters;

// Empty if some parameter is of a kind for which nothing can be chosen. `attempt` counts from 0, and a later one puts
// other candidates first.
TemplateParameters template_parameters(Sources *sources, Neighbours *neighbours, const Declaration *kernel,
                                       int attempt);
// The namespaces around a token of the code, outermost first; "" for an anonymous one.
StringList namespaces_around(Arena *arena, const Tokens *tokens, const Token *token);
