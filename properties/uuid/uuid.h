/* UUIDs as text, such as 123e4567-e89b-12d3-a456-426614174000. */
#ifndef UUID_H
#define UUID_H

#include <stdbool.h>
#include <stdint.h>

enum { UUID_LENGTH = 36 };

struct uuid {
  uint8_t digits[32];
};

/* Reads either case, and writes lower case. */
bool uuid_read(const char *text, struct uuid *uuid);
void uuid_write(const struct uuid *uuid, char text[UUID_LENGTH + 1]);

#endif
