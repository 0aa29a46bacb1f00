/* Records the reports of sanitizers, whether or not the sanitizer then ends the process. */
#ifndef GNAW_CRASH_SANITIZER_HOOKS_H
#define GNAW_CRASH_SANITIZER_HOOKS_H

#include "system/error.h"

/* The link flags define __sanitizer_on_print as this. Every sanitizer passes its output there, and
 * names the error before it symbolizes anything. */
[[gnu::visibility("default")]] void gnaw_handle_sanitizer_output(const char *text);

/* Fails if the program is linked so that a sanitizer's reports would not reach gnaw. */
[[nodiscard]] bool gnaw_check_sanitizer_hooks(struct gnaw_error *error);

#endif
