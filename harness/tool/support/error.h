/* Errors that end a subcommand. The handler, which main.c installs, chooses the exit code. */
#ifndef GNAW_TOOL_SUPPORT_ERROR_H
#define GNAW_TOOL_SUPPORT_ERROR_H

enum tool_error_kind { TOOL_USAGE_ERROR, TOOL_INTERRUPTED };

/* A handler must not return. */
typedef void tool_error_handler(enum tool_error_kind kind, const char *message);
void set_error_handler(tool_error_handler *handler);

[[noreturn, gnu::format(printf, 1, 2)]] void raise_error(const char *format, ...);
[[noreturn]] void raise_interrupt(void);

#endif
