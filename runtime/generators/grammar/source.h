/* The sources of grammars. They live in memory that is mapped before any worker is forked, so the
 * pointer in a trace is also valid in the parent, which shrinks it, and in later workers. */
#ifndef GNAW_GENERATORS_GRAMMAR_SOURCE_H
#define GNAW_GENERATORS_GRAMMAR_SOURCE_H

#include "base/memory.h"

constexpr size_t GNAW_MAX_GRAMMAR_SOURCES_SIZE = 256 << 20;

enum gnaw_source_kind : uint8_t {
  GNAW_SOURCE_ABNF,
  GNAW_SOURCE_ANTLR,
  GNAW_SOURCE_OVERRIDE,   /* `text` is the rule and then its texts, each with a NUL */
  GNAW_SOURCE_START_RULE, /* `text` is the rule */
};

struct [[gnu::packed]] gnaw_grammar {
  const struct gnaw_grammar *base; /* the grammar to which an override or a start rule applies */
  uint32_t size;                   /* of `text`, with its last NUL */
  enum gnaw_source_kind kind;
  char text[];
};

/* Returns nullptr if the source is not stored. `text` includes its last NUL. */
const struct gnaw_grammar *gnaw_find_grammar_source(enum gnaw_source_kind kind,
                                                    const struct gnaw_grammar *base,
                                                    struct gnaw_slice text);

/* Finds or adds a source. Returns nullptr past GNAW_MAX_GRAMMAR_SOURCES_SIZE. */
const struct gnaw_grammar *gnaw_intern_grammar_source(enum gnaw_source_kind kind,
                                                      const struct gnaw_grammar *base,
                                                      struct gnaw_slice text);

#endif
