/* Infers what each function does with the handles that it takes and returns. */
#ifndef GNAW_TOOL_SCAN_INFER_HANDLES_H
#define GNAW_TOOL_SCAN_INFER_HANDLES_H

#include "tool/scan/infer/library.h"

void infer_handles(struct scan_library *library);

/* These judge by the name of `method`. */
bool is_insertion(const struct scan_function *method);
bool is_removal(const struct scan_function *method);
bool advances_iterator(const struct scan_function *method);

/* Whether `method` may pass the ownership of what it returns from its object to its caller. */
bool may_release_element(const struct scan_function *method);

/* Whether the result of `function` is a new object with the content of `function->object`. */
bool is_copy_function(const struct scan_function *function);

size_t count_handle_inputs(const struct scan_function *function);

/* Returns the result or the parameter that receives a handle, or nullptr. */
const struct scan_parameter *get_created_handle(const struct scan_function *function);

#endif
