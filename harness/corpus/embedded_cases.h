/* The cases that GNAW_CASE compiles into a program. */
#ifndef GNAW_CORPUS_EMBEDDED_CASES_H
#define GNAW_CORPUS_EMBEDDED_CASES_H

#include "base/memory.h"
#include "gnaw.h"
#include "system/error.h"

/* Fails if the header of an embedded case names no registered property, so that it never runs. */
[[nodiscard]] bool gnaw_validate_embedded_cases(struct gnaw_error *error);

struct gnaw_slice gnaw_get_embedded_text(const struct gnaw_case_ *embedded);

/* Returns the first case of `property` after `previous`, which may be nullptr. */
const struct gnaw_case_ *gnaw_get_next_embedded_case(const struct gnaw_property_ *property,
                                                     const struct gnaw_case_ *previous);

#endif
