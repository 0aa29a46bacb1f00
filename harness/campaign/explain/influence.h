/* Finds the draws that influence a comparison, by changing one at a time in the closest input. */
#ifndef GNAW_CAMPAIGN_EXPLAIN_INFLUENCE_H
#define GNAW_CAMPAIGN_EXPLAIN_INFLUENCE_H

#include "campaign/explain/operands.h"
#include "trace/trace.h"

constexpr size_t GNAW_MAX_INFLUENCES = 6;

enum gnaw_draw_aspect : uint8_t {
  GNAW_ASPECT_VALUE,
  GNAW_ASPECT_LENGTH,
  GNAW_ASPECT_ELEMENT_COUNT,
  GNAW_ASPECT_CONTENT,
};

/* One aspect of the draws of one site. */
struct gnaw_influence {
  struct gnaw_draw draw; /* the first of them; of a repeat, its site and bounds */
  const struct gnaw_formatter *formatter;
  enum gnaw_draw_aspect aspect;
  int limiting_bound; /* -1 or 1 if the operands approach each other past the minimum or maximum */
  bool is_linear;     /* they are then equal at `needed_value` */
  double needed_value;
  /* Of content. */
  uint32_t first_offset, last_offset;
  char alphabet[257]; /* empty if any character is allowed */
};

/* Empty when zeroed. */
struct gnaw_influences {
  size_t count;
  struct gnaw_influence items[GNAW_MAX_INFLUENCES];
  /* The smallest changes that altered an operand, and those of them that flipped many of its bits.
   */
  uint32_t change_count, avalanche_count;
};

/* Executes `choices`, and returns whether the comparison ran. Its `latest` pair is then set. */
typedef bool gnaw_probe_function(void *context, struct gnaw_slice choices);

/* `trace` is that of the latest execution, which ran `comparison`. It is copied. */
void gnaw_find_influences(struct gnaw_influences *influences,
                          const struct gnaw_watched_comparison *comparison,
                          const struct gnaw_trace *trace, gnaw_probe_function *probe,
                          void *context);

#endif
