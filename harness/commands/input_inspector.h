/* Obtains the draws of an input by executing it in a worker, where it may crash. */
#ifndef GNAW_COMMANDS_INPUT_INSPECTOR_H
#define GNAW_COMMANDS_INPUT_INSPECTOR_H

#include "commands/command_config.h"

/* It is ready when `config` is set and the rest is zeroed. */
struct gnaw_input_inspector {
  const struct gnaw_command_config *config;
  const struct gnaw_property_ *property;
  struct gnaw_worker *worker;    /* holds the trace and the results of the last execution */
  enum gnaw_exit_kind exit_kind; /* of the last execution */
  struct gnaw_input_file file;
  struct gnaw_byte_buffer printed_text; /* the executed draws of `file`, as case text */
  bool is_valid_case_file;              /* `file` is case text that replays strictly as it is */
  bool checks_leaks;
  /* Called, if set, after each input of a file. Returning false ends the inspection. */
  bool (*on_input)(struct gnaw_input_inspector *inspector, struct gnaw_error *error);
  void *context;
};

void gnaw_set_inspected_property(struct gnaw_input_inspector *inspector,
                                 const struct gnaw_property_ *property);

/* Executes one input. Fails if the property raises a usage error or the run is interrupted. */
[[nodiscard]] bool gnaw_inspect_input(struct gnaw_input_inspector *inspector,
                                      const struct gnaw_encoded_input *input,
                                      struct gnaw_error *error);

/* Appends the last execution to `printed_text`. */
void gnaw_print_inspected_case(struct gnaw_input_inspector *inspector);

/* Loads `path`, executes all its inputs with their property, and sets `printed_text`. Fails as
 * gnaw_inspect_input does, and if the file is unreadable or stale. */
[[nodiscard]] bool gnaw_inspect_file(struct gnaw_input_inspector *inspector, const char *path,
                                     struct gnaw_error *error);

/* The case text to store for the inspected file: its own if valid, which preserves comments and
 * unread values, and `printed_text` otherwise. It contains no NUL. */
const struct gnaw_byte_buffer *
gnaw_get_inspected_text(const struct gnaw_input_inspector *inspector);

/* Returns the first bytes, string or text draw named `name` in the last execution, or nullptr. */
const struct gnaw_draw *gnaw_find_inspected_string(const struct gnaw_input_inspector *inspector,
                                                   const char *name);

/* Saves gnaw_get_inspected_text in `directory`, named after `source_path`, and prints both paths.
 */
[[nodiscard]] bool gnaw_save_inspected_case(const struct gnaw_input_inspector *inspector,
                                            const char *directory, const char *source_path,
                                            struct gnaw_error *error);

void gnaw_free_input_inspector(struct gnaw_input_inspector *inspector);

#endif
