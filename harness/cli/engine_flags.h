/* libFuzzer's own flags, which have the form -name=value. */
#ifndef GNAW_CLI_ENGINE_FLAGS_H
#define GNAW_CLI_ENGINE_FLAGS_H

#include "base/string_list.h"
#include "system/error.h"

#include <stdint.h>

/* Returns the value if `argument` is the flag `name`, and otherwise nullptr. */
const char *gnaw_match_engine_flag(const char *argument, const char *name);

/* Returns the value of the last flag `name`, or nullptr. */
const char *gnaw_find_engine_flag(const struct gnaw_string_list *flags, const char *name);
int64_t gnaw_get_engine_number(const struct gnaw_string_list *flags, const char *name,
                               int64_t default_value);

enum gnaw_engine_flag_role {
  GNAW_FLAG_OF_HARNESS,       /* libFuzzer does not know it */
  GNAW_FLAG_OF_SEARCH,        /* a supervised run passes it on */
  GNAW_FLAG_OF_FAILURE,       /* it changes what fails, and a supervised run honors it */
  GNAW_FLAG_UNSUPERVISED_ONLY /* it acts on libFuzzer's log, artifacts, exit or children */
};

/* For a flag that is none of gnaw's own under another name. */
enum gnaw_engine_flag_role gnaw_classify_engine_flag(const char *argument);

#endif
