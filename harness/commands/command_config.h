/* What the commands on inputs and corpora share.
 *
 * A command writes its results to config->output. It appends a message to `errors` for each file
 * that it cannot process and continues with the next, so it has succeeded if `errors` is empty and
 * gnaw_is_interrupted() is false. It must be called while workers are supervised. */
#ifndef GNAW_COMMANDS_COMMAND_CONFIG_H
#define GNAW_COMMANDS_COMMAND_CONFIG_H

#include "base/string_list.h"
#include "corpus/input_file.h"
#include "corpus/layout.h"
#include "worker/worker.h"

#include <stdio.h>

struct gnaw_command_config {
  struct gnaw_worker_config worker;
  struct gnaw_corpus_layout layout;
  gnaw_property_list properties; /* the selected ones */
  FILE *output;
};

/* Appends error->message to `errors`, unless an interrupt is what made the operation fail. */
static inline void gnaw_record_command_error(struct gnaw_string_list *errors,
                                             const struct gnaw_error *error) {
  if (!gnaw_is_interrupted()) gnaw_push_string(errors, error->message);
}

#endif
