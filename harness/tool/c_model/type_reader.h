/* Converts libclang's types to the model's. */
#ifndef GNAW_TOOL_C_MODEL_TYPE_READER_H
#define GNAW_TOOL_C_MODEL_TYPE_READER_H

#include "tool/c_model/cursors.h"
#include "tool/c_model/types.h"

/* `records` is a cursor table that gives each struct, union and enum one c_record. */
struct c_type *read_type(GHashTable *records, CXType type);

/* Like read_type, but an array decays to a pointer. */
struct c_type *read_parameter_type(GHashTable *records, CXType type);

#endif
