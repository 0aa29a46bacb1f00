/* How a lower layer describes a failed operation to its caller, which decides how to print it. */
#ifndef GNAW_SYSTEM_ERROR_H
#define GNAW_SYSTEM_ERROR_H

/* Owns no memory. `message` has no "gnaw: " prefix and no final newline, and can hold two paths. */
struct gnaw_error {
  char message[2 * 4096 + 512];
};

/* Formats error->message and returns false. Preserves errno. An argument may be error->message
 * itself, to add context to it. `error` may be nullptr. */
[[gnu::format(printf, 2, 3)]] bool gnaw_set_error(struct gnaw_error *error, const char *format,
                                                  ...);

#endif
