#ifndef REVERSE_H
#define REVERSE_H

#include <stddef.h>
#include <stdint.h>

void reverse(int32_t *items, size_t count);

#endif
