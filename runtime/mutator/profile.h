/* A profile determines the distributions of a generated case, but not its values (swarm testing).
 */
#ifndef GNAW_MUTATOR_PROFILE_H
#define GNAW_MUTATOR_PROFILE_H

#include "trace/trace.h"

/* Each decision depends on the seed and on one variant, so a new variant changes few decisions. */
struct gnaw_case_profile {
  uint64_t seed;
  uint8_t variants[32];
};

enum gnaw_profile_decision : uint8_t {
  GNAW_DECIDE_SEED,       /* of a site's distribution, or of the one that sites share */
  GNAW_DECIDE_SHARING,    /* whether a site takes the shared seed */
  GNAW_DECIDE_REFERENCES, /* whether a case or a site has references */
  GNAW_DECIDE_RULE,       /* plus the index of a branch: the reference rule of a site after it */
};

/* Returns uniform bits. `site` is nullptr for a decision about the whole case. */
static inline uint64_t gnaw_get_profile_bits(const struct gnaw_case_profile *profile,
                                             const struct gnaw_site *site, uint64_t decision) {
  uint64_t site_number = site ? 1 + (uint64_t)site->id : 0;
  uint64_t variant = profile->variants[(9 * site_number + decision) % sizeof profile->variants];
  return gnaw_mix_bits(profile->seed + (site_number << 40 | decision << 8 | variant));
}

#endif
