/* The functions that -fsanitize=thread calls, in place of TSan's runtime. Atomic operations are
 * scheduling points. Plain accesses are not, since a program without races cannot observe a switch
 * between them, and their number depends on the compiler. */
#ifndef GNAW_THREADS_TSAN_HOOKS_H
#define GNAW_THREADS_TSAN_HOOKS_H

/* Whether any code in this process is compiled with -fsanitize=thread. */
bool gnaw_has_instrumented_code(void);

#endif
