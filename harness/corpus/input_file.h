/* Reads an input file, and determines its property. */
#ifndef GNAW_CORPUS_INPUT_FILE_H
#define GNAW_CORPUS_INPUT_FILE_H

#include "base/buffer.h"
#include "corpus/input_format.h"
#include "gnaw.h"
#include "system/error.h"

/* It is empty when zeroed, and can be loaded repeatedly. */
struct gnaw_input_file {
  const char *path; /* not owned */
  enum gnaw_input_format format;
  struct gnaw_byte_buffer content;
  struct gnaw_input_list inputs; /* slices of `content`, to be run in order in one process */
};

/* On failure, errno holds the cause too. */
[[nodiscard]] bool gnaw_load_input_file(const char *path, struct gnaw_input_file *file,
                                        struct gnaw_error *error);
void gnaw_free_input_file(struct gnaw_input_file *file);

/* The properties that the user selected: one, or all of the program's. */
typedef GNAW_VECTOR(const struct gnaw_property_ *) gnaw_property_list;

/* Returns the only element of `selected`, or nullptr with an error that lists the elements. */
[[nodiscard]] const struct gnaw_property_ *
gnaw_get_only_property(const gnaw_property_list *selected, struct gnaw_error *error);

/* Returns the property that the header of a case names, or the only selected one for raw input.
 * Returns nullptr if the header is damaged, or its property is unknown or not in `selected`. */
[[nodiscard]] const struct gnaw_property_ *
gnaw_resolve_input_property(const struct gnaw_input_file *file, const gnaw_property_list *selected,
                            struct gnaw_error *error);

/* Returns the registered property that the first header of `text` names, or nullptr. */
const struct gnaw_property_ *gnaw_find_case_property(struct gnaw_slice text);

#endif
