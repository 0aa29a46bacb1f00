/* The printable strings in the read-only data of the program and its instrumented libraries. */
#ifndef GNAW_MUTATOR_PROGRAM_STRINGS_H
#define GNAW_MUTATOR_PROGRAM_STRINGS_H

#include "base/memory.h"
#include "base/random.h"

/* An instruction that loads the address of a string. */
struct gnaw_string_reference {
  uintptr_t pc;
  struct gnaw_slice string;
};

/* Empty when zeroed. */
struct gnaw_program_strings {
  GNAW_VECTOR(struct gnaw_slice) strings; /* in order of address within each module */
  GNAW_VECTOR(uint32_t) successful;       /* the indexes of strings that have led to a new edge */
  GNAW_VECTOR(struct gnaw_string_reference) references; /* in instrumented code, by ascending pc */
};

/* Adds the strings of the loaded module that contains `address`. Its instrumented code lies in
 * [code_start, code_end), if that is not empty; strings that only other code loads are omitted,
 * since they belong to the fuzzing engine or a sanitizer. */
void gnaw_collect_program_strings(struct gnaw_program_strings *strings, const void *address,
                                  uintptr_t code_start, uintptr_t code_end);
void gnaw_free_program_strings(struct gnaw_program_strings *strings);

/* Returns a string, or a part of a long one, and sets `*index` to that string's. Related strings
 * are adjacent, so it prefers the neighbors of successful ones. */
struct gnaw_slice gnaw_select_program_string(const struct gnaw_program_strings *strings,
                                             struct gnaw_random *random, uint32_t *index);

/* Returns the index of the first reference at or after `pc`, or their count. */
size_t gnaw_find_string_reference(const struct gnaw_program_strings *strings, uintptr_t pc);

#endif
