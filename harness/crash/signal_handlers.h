/* Records fatal signals, and the stack of a case that has timed out. */
#ifndef GNAW_CRASH_SIGNAL_HANDLERS_H
#define GNAW_CRASH_SIGNAL_HANDLERS_H

#include <signal.h>

/* The parent sends it to get a worker's stack before killing it. By default it is ignored. */
constexpr int GNAW_STACK_SIGNAL = SIGURG;

/* Whether the signal means that the program itself went wrong, as SIGSEGV and SIGABRT do. */
bool gnaw_is_fault_signal(int number);

/* Replaces the handlers of those signals. Not for a process in which libFuzzer reports crashes. */
void gnaw_install_signal_handlers(void);

#endif
