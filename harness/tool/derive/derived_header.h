/* Writes the header that `gnaw derive` generates. */
#ifndef GNAW_TOOL_DERIVE_DERIVED_HEADER_H
#define GNAW_TOOL_DERIVE_DERIVED_HEADER_H

#include "tool/derive/derivation.h"

/* `include` is the operand of the #include of the user's header, with its quotes or brackets. */
const char *format_derived_header(const struct derivation *derivation, const char *include);

#endif
