/* Converts libclang's AST to the model's syntax trees. */
#ifndef GNAW_TOOL_C_MODEL_SYNTAX_READER_H
#define GNAW_TOOL_C_MODEL_SYNTAX_READER_H

#include "tool/c_model/body.h"
#include "tool/c_model/cursors.h"

/* String tables from names to symbols: one for all translation units, and one for the current. */
struct c_symbol_tables {
  GHashTable *external, *internal;
};

/* Returns the symbol that `declaration` declares, which is created on first use. */
struct c_symbol *get_symbol(const struct c_symbol_tables *tables, CXCursor declaration);

/* `definition` is a function with a body, or a variable with an initializer. */
struct c_body *read_body(const struct c_symbol_tables *tables, CXCursor definition);

#endif
