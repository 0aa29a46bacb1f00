/* Records which check macros have executed, in this process or in any that it forks. */
#ifndef GNAW_CHECKS_CHECK_SITES_H
#define GNAW_CHECKS_CHECK_SITES_H

#include "gnaw.h"

/* Nothing is recorded outside these calls, which do not nest. The sites are those in the
 * executable's section, and those that gnaw_register_check_ has been given. */
void gnaw_start_check_recording(void);
void gnaw_stop_check_recording(void);

/* Whether a check of `condition`, such as "false", is meant not to execute. */
bool gnaw_marks_unreachable_code(const char *condition);

/* Returns the next site that has not executed, or nullptr, and advances `cursor`, which starts as
 * 0. It searches the body of `property_name`, or for nullptr the functions that are not properties.
 * It omits a check that marks unreachable code, such as GNAW_CHECK(false). The site of a label
 * never counts as executed. */
const struct gnaw_check_site_ *gnaw_find_unexecuted_site(size_t *cursor, const char *property_name);

#endif
