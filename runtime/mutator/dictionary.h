/* Tokens and numbers for mutation: the user's, and the operands of the program's comparisons. */
#ifndef GNAW_MUTATOR_DICTIONARY_H
#define GNAW_MUTATOR_DICTIONARY_H

#include "base/memory.h"
#include "base/random.h"

constexpr uint32_t GNAW_MAX_TOKEN_SIZE = 64;
constexpr uint32_t GNAW_MAX_AUTO_TOKENS = 4096;
constexpr uint32_t GNAW_MAX_AUTO_NUMBERS = 512;

struct gnaw_token {
  uint8_t size;
  uint8_t data[GNAW_MAX_TOKEN_SIZE];
};

/* A set in which the newest token replaces the oldest. It is empty when zeroed, and holds no
 * pointer, so processes can share it; a race can garble a token but not an index. */
struct gnaw_token_ring {
  uint32_t added_count;
  uint32_t tags[4 * GNAW_MAX_AUTO_TOKENS];
  struct gnaw_token tokens[GNAW_MAX_AUTO_TOKENS];
};

void gnaw_add_ring_token(struct gnaw_token_ring *ring, struct gnaw_slice token);

/* Returns an empty slice if `ring` is empty. */
struct gnaw_slice gnaw_select_ring_token(const struct gnaw_token_ring *ring,
                                         struct gnaw_random *random);

/* Empty when zeroed. */
struct gnaw_dictionary {
  GNAW_VECTOR(struct gnaw_token) manual_tokens;
  uint32_t added_number_count, byte_count;
  bool has_byte[256];
  uint8_t bytes[256];
  uint32_t number_tags[4 * GNAW_MAX_AUTO_NUMBERS];
  uint64_t numbers[GNAW_MAX_AUTO_NUMBERS];
  struct gnaw_token_ring auto_tokens;
};

void gnaw_free_dictionary(struct gnaw_dictionary *dictionary);

/* Adds the entries of a libFuzzer dictionary; a nullptr `dictionary` only validates `text`. It
 * accepts the lines that libFuzzer accepts, and likewise ignores entries longer than
 * GNAW_MAX_TOKEN_SIZE. Returns the number of the first malformed line, or 0. */
size_t gnaw_parse_dictionary(struct gnaw_dictionary *dictionary, struct gnaw_slice text);

void gnaw_add_dictionary_number(struct gnaw_dictionary *dictionary, uint64_t number);

/* These return an empty slice, or false, if the dictionary has nothing to select. */
struct gnaw_slice gnaw_select_token(const struct gnaw_dictionary *dictionary,
                                    struct gnaw_random *random);
bool gnaw_select_dictionary_number(const struct gnaw_dictionary *dictionary,
                                   struct gnaw_random *random, uint64_t *number);

#endif
