/* Text that stays in one writing system, whose characters compose, cluster or reorder together. */
#ifndef GNAW_MUTATOR_UNICODE_SCRIPTS_H
#define GNAW_MUTATOR_UNICODE_SCRIPTS_H

#include "base/random.h"
#include "trace/byte_writer.h"

void gnaw_generate_script_text(struct gnaw_random *random, size_t length,
                               struct gnaw_byte_writer *writer);

#endif
