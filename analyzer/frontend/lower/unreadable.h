// Marks for code that errors took away, or that is not followed.
#pragma once

#include "analyzer/frontend/lower/lowerer.h"

void lower_note_parse_errors(Lowerer *lw, IrPosition extent);
void lower_mark_unfollowed(Lowerer *lw, IrPosition position, const char *why); // valid code that is left out
bool lower_has_lost_initializer(IrPosition member);
void lower_note_errors_in_member(Lowerer *lw, IrPosition member);
void lower_mark_errors_in(Lowerer *lw, IrPosition extent);
void lower_mark_hidden_opening(Lowerer *lw, CXCursor statement);
void lower_mark_gap(Lowerer *lw, IrPosition before, IrPosition after);
