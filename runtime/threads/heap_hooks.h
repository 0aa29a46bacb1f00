/* Releasing memory counts as a write, after which its earlier accesses are forgotten. */
#ifndef GNAW_THREADS_HEAP_HOOKS_H
#define GNAW_THREADS_HEAP_HOOKS_H

/* Observes a sanitizer's allocator, which C++ operator delete reaches without calling free. */
void gnaw_install_heap_hooks(void);

#endif
