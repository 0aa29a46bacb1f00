/* Progress output: one updating line on a terminal, or lines at doubling intervals in a log. */
#ifndef GNAW_SYSTEM_PROGRESS_H
#define GNAW_SYSTEM_PROGRESS_H

bool gnaw_is_progress_due(void);
[[gnu::format(printf, 1, 2)]] void gnaw_print_progress(const char *format, ...);

/* Erases the terminal line before other output, and restarts the initial delay. */
void gnaw_end_progress(void);

#endif
