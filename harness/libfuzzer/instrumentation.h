/* Which of the program's code has coverage instrumentation. */
#ifndef GNAW_LIBFUZZER_INSTRUMENTATION_H
#define GNAW_LIBFUZZER_INSTRUMENTATION_H

#include "system/error.h"

/* Fails if no loaded module has any. Call it after the first input, which may load one. */
[[nodiscard]] bool gnaw_check_instrumentation(struct gnaw_error *error);

/* Prints a note on code that the search could not see: each library without instrumentation that
 * the program links directly, or all but the source files of its properties. */
void gnaw_report_uninstrumented_code(void);

#endif
