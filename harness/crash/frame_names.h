/* Classifies a stack frame by its symbol and paths, and spells its function the same way for every
 * compiler and optimization level. */
#ifndef GNAW_CRASH_FRAME_NAMES_H
#define GNAW_CRASH_FRAME_NAMES_H

enum gnaw_frame_origin {
  GNAW_FRAME_USER,
  GNAW_FRAME_SYSTEM, /* the C or C++ library, a sanitizer or libFuzzer */
  GNAW_FRAME_GNAW,
};

/* Returns the function's name, to be released with free. Removes the suffix of a compiler's clone,
 * such as ".part.0", and demangles. A C++ function with internal linkage that is not a member keeps
 * only its identifier, which is all that GCC records when it inlines one. */
char *gnaw_normalize_function_name(const char *symbol);

/* Classifies by the name alone. `symbol` may be mangled. */
enum gnaw_frame_origin gnaw_classify_symbol(const char *symbol);

/* Whether `function`, defined at `location`, belongs to the compiler or the C or C++ library.
 * Other headers in /usr/include may be the code under test. */
bool gnaw_is_system_source(const char *function, const char *location);

bool gnaw_is_system_library(const char *path);
bool gnaw_is_libc_function(const char *function);

#endif
