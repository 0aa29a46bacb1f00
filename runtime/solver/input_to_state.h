/* Input-to-state replacement: finds one operand of a comparison among the drawn values, in any of
 * several encodings, and proposes the other operand instead. */
#ifndef GNAW_SOLVER_INPUT_TO_STATE_H
#define GNAW_SOLVER_INPUT_TO_STATE_H

#include "observers/cmp_log.h"
#include "trace/byte_writer.h"

constexpr uint32_t GNAW_MAX_PATCHES = 192;

/* A new value for a number, or new bytes for a range of a string. */
struct gnaw_patch {
  uint32_t draw, offset, removed;
  uint32_t site; /* of the comparison */
  struct gnaw_cmp_string bytes;
};

enum gnaw_match_mode : uint8_t {
  GNAW_MATCH_ONCE,       /* one occurrence of each encoding */
  GNAW_MATCH_SEVERAL,    /* `max_occurrences` of the most specific encoding that occurs */
  GNAW_MATCH_THOROUGHLY, /* also neighboring values, insertions and more encodings */
  GNAW_MATCH_AHEAD,      /* the first draw that matches; in a string, only at `cursor` */
};

struct gnaw_patch_list {
  const struct gnaw_cmp_log *log;
  struct gnaw_random *random;
  const struct gnaw_trace *trace;
  uint32_t first, end; /* the draws to search */
  enum gnaw_match_mode mode;
  uint32_t cursor, max_occurrences;
  bool is_ambiguous; /* set when an operand has more occurrences than the mode tries */
  uint32_t count, limit;
  struct gnaw_patch patches[GNAW_MAX_PATCHES];
};

/* Appends patches to `list`, up to its limit. */
void gnaw_find_patches(struct gnaw_patch_list *list, const struct gnaw_comparison *comparison);

/* Replaces the content of `out` by the choice bytes of `trace` with `patch` applied. */
void gnaw_apply_patch(struct gnaw_byte_writer *out, const struct gnaw_trace *trace,
                      const struct gnaw_patch *patch);

#endif
