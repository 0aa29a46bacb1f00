/* Scopes in which a drawn index selects the call that fails. */
#ifndef GNAW_GENERATORS_FAULT_INJECTION_H
#define GNAW_GENERATORS_FAULT_INJECTION_H

#include <stddef.h>

/* The number of open GNAW_FAULT_POINTS and GNAW_FAIL_ALLOCATIONS scopes. */
size_t gnaw_count_fault_scopes(void);

/* Opens a GNAW_FAIL_ALLOCATIONS scope, and returns the number of scopes around it. */
size_t gnaw_open_allocation_scope(const char *location, const char *name);

/* Counts a call of the allocator `function` from `caller`, and returns whether it must fail. */
bool gnaw_should_fail_allocation(const char *function, size_t size, const void *caller);

#endif
