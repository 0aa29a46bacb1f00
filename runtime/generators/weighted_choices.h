/* A choice among labels that have weights, and some of which may be disabled. */
#ifndef GNAW_GENERATORS_WEIGHTED_CHOICES_H
#define GNAW_GENERATORS_WEIGHTED_CHOICES_H

#include "api/extension.h"

constexpr size_t GNAW_MAX_LABELS = 256;

struct gnaw_weighted_choices {
  size_t count;
  const char *labels[GNAW_MAX_LABELS];
  uint32_t weights[GNAW_MAX_LABELS];
  bool is_disabled[GNAW_MAX_LABELS];
};

/* At least one label is enabled, and disabled labels have weight 0. `description` says which labels
 * are enabled, and is nullptr if all always are. */
size_t gnaw_draw_weighted_label(const char *location, const char *name,
                                const struct gnaw_weighted_choices *choices,
                                const char *description);

#endif
