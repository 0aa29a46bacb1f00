/* Prints to the standard streams, around the progress line. */
#ifndef GNAW_REPORT_CONSOLE_H
#define GNAW_REPORT_CONSOLE_H

/* Prints text that starts with a status word such as PASS, which a terminal shows in color. */
void gnaw_print_status(const char *text);

/* Prints "note: " and the message on standard output. */
[[gnu::format(printf, 1, 2)]] void gnaw_print_notice(const char *format, ...);

/* Prints "gnaw: " and the message on standard error. */
[[gnu::format(printf, 1, 2)]] void gnaw_print_error(const char *format, ...);

#endif
