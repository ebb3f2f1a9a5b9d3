// Positions, and the source text behind a cursor.
#pragma once

#include "analyzer/frontend/lower/lowerer.h"

IrPosition ast_position(Lowerer *lw, CXCursor cursor);
IrPosition ast_name_position(Lowerer *lw, CXCursor cursor);
IrPosition ast_point(Lowerer *lw, CXSourceLocation location);
const IrFile *ast_file(Lowerer *lw, CXCursor cursor);
IrOrigin ast_origin(Lowerer *lw, CXCursor cursor);
bool ast_is_recovered(Lowerer *lw, CXCursor cursor);
const char *ast_text_at(Lowerer *lw, CXSourceLocation location); // the rest of the file that spells it, or ""
const char *ast_text(Lowerer *lw, CXCursor cursor);
const char *ast_spelling(Lowerer *lw, CXCursor cursor); // all of it, or "" if macros split it
char ast_character_before(Lowerer *lw, CXSourceLocation location);
const char *ast_trailing_name(Lowerer *lw, CXCursor cursor); // where the member's name is spelled, or NULL
bool ast_is_declared_with(Lowerer *lw, CXCursor declaration, const char *word);
bool ast_has_specifier(Lowerer *lw, CXCursor declaration, const char *word); // before its name, in any file
const char *scan_blank(const char *text);
const char *scan_item(const char *text);     // past one literal, comment, bracketed group or character
const char *scan_argument(const char *text); // to the `,` or `>` that ends a template argument
const char *scan_angles(const char *text);   // from `<` to past its `>`
size_t scan_name_length(const char *text);
bool scan_word(const char **text, const char *word);

// printed.c
const char *lower_printed_place(Lowerer *lw, CXCursor cursor); // a member's name, or what follows `asm`; or NULL
