/* What the shrinker has learned about each draw site. */
#ifndef GNAW_SHRINKER_SITE_INFO_H
#define GNAW_SHRINKER_SITE_INFO_H

#include "shrinker/state.h"

enum gnaw_site_key_kind {
  GNAW_SITE_SUCCESSOR,   /* the site that followed the first observed value */
  GNAW_SITE_IS_BRANCH,   /* a different site followed another value */
  GNAW_SITE_BRANCH_SIZE, /* for each value, the fewest draws to the end of its span */
  GNAW_SITE_IS_LENGTH,   /* decreasing it shortened its sequence */
  GNAW_SITE_IS_SIZE,     /* decreasing it shortened the case in another way */
  GNAW_SITE_IS_PERIODIC, /* it was decreased by a stride */
  GNAW_SITE_IS_COUPLED,  /* it was changed jointly with another value */
  GNAW_SITE_IS_SCANNED,  /* for each value, whether it had a deep scan */
};

static inline uint64_t gnaw_make_site_key(enum gnaw_site_key_kind kind,
                                          const struct gnaw_site *site, uint64_t value) {
  return gnaw_hash_pair((uint64_t)kind << 32 | site->id, value);
}

static inline bool gnaw_has_site_flag(const struct gnaw_shrinker *shrinker,
                                      enum gnaw_site_key_kind kind, const struct gnaw_draw *draw) {
  return gnaw_get_map_value(&shrinker->site_info, gnaw_make_site_key(kind, draw->site, 0)) != 0;
}

static inline void gnaw_set_site_flag(struct gnaw_shrinker *shrinker, enum gnaw_site_key_kind kind,
                                      const struct gnaw_draw *draw) {
  gnaw_set_map_value(&shrinker->site_info, gnaw_make_site_key(kind, draw->site, 0), 1);
}

/* Records which sites of the base determine the draws after them. */
void gnaw_learn_branches(struct gnaw_shrinker *shrinker);
bool gnaw_is_branch_choice(const struct gnaw_shrinker *shrinker, const struct gnaw_draw *draw);

#endif
