#include "shrinker/site_info.h"

bool gnaw_is_branch_choice(const struct gnaw_shrinker *shrinker, const struct gnaw_draw *draw) {
  return gnaw_is_tag_candidate(draw) && gnaw_has_site_flag(shrinker, GNAW_SITE_IS_BRANCH, draw);
}

/* A site is a branch choice if, after the same preceding choice, its values lead to different
 * sites. */
void gnaw_learn_branches(struct gnaw_shrinker *shrinker) {
  const struct gnaw_trace *base = &shrinker->base;
  const uint32_t *ends = shrinker->structure.span_ends.items;
  struct gnaw_hash_map *site_info = &shrinker->site_info;
  uint64_t context = 0;
  for (uint32_t i = 0; i < base->draw_count; i++) {
    const struct gnaw_draw *draw = &base->draws[i];
    if (i == 0 || ends[i - 1] != ends[i] || draw[-1].span != draw->span ||
        draw[-1].site == draw->site)
      context = 0;
    if (!gnaw_is_tag_candidate(draw)) continue;
    uint64_t branch_size = ends[i] - i, previous_context = context;
    if (context == 0) context = gnaw_make_site_key(GNAW_SITE_BRANCH_SIZE, draw->site, draw->value);
    if (i + 1 == base->draw_count && base->spans[draw->span].is_truncated) continue;
    uint64_t branch_key = gnaw_make_site_key(GNAW_SITE_BRANCH_SIZE, draw->site, draw->value);
    uint64_t known_size = gnaw_get_map_value(site_info, branch_key);
    if (!known_size || branch_size < known_size)
      gnaw_set_map_value(site_info, branch_key, branch_size);
    /* An integer after the first choice of a step is more likely an argument. */
    if (known_size || (previous_context && gnaw_is_integer(draw))) continue;
    uint64_t successor_key = gnaw_make_site_key(GNAW_SITE_SUCCESSOR, draw->site, previous_context);
    uint64_t successor = branch_size > 1 ? draw[1].site->id + 2 : 1,
             other = gnaw_get_map_value(site_info, successor_key);
    if (!other)
      gnaw_set_map_value(site_info, successor_key, successor);
    else if (other != successor)
      gnaw_set_site_flag(shrinker, GNAW_SITE_IS_BRANCH, draw);
  }
}
