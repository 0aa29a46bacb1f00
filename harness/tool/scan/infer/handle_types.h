/* Finds the handle types, and recognizes the functions that create and destroy their objects. */
#ifndef GNAW_TOOL_SCAN_INFER_HANDLE_TYPES_H
#define GNAW_TOOL_SCAN_INFER_HANDLE_TYPES_H

#include "tool/scan/infer/library.h"

void find_handle_types(struct scan_library *library);

/* Returns the levels of indirection from `parameter` to the type, or -1 for another type. */
int get_pointer_depth(const struct scan_handle *handle, const struct scan_parameter *parameter);

/* Returns the first parameter of the type, or nullptr. */
struct scan_parameter *find_object_parameter(const struct scan_handle *handle,
                                             const struct scan_function *function);

/* Whether `function` returns a new object, in its result or through a pointer. */
bool creates_pointer(const struct scan_handle *handle, const struct scan_function *function);

/* Whether `function` makes an object of the caller's storage, or returns one by value. */
bool initializes_storage(const struct scan_handle *handle, const struct scan_function *function);

/* Whether `parameter` points to a variable that only receives a handle. */
bool receives_handle(const struct scan_handle *handle, const struct scan_function *function,
                     const struct scan_parameter *parameter);

/* Above 1 if `function` evidently destroys an object, and 0 if it does not. */
int score_destructor(const struct scan_handle *handle, const struct scan_function *function);

#endif
