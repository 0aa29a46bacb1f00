#include "shrinker/passes/structured_strings.h"

#include "shrinker/candidate_builder.h"
#include "shrinker/evaluation.h"

struct structured_string {
  struct gnaw_shrinker *shrinker;
  size_t draw_index;
};

static bool try_structured_string(void *context, struct gnaw_slice candidate) {
  const struct structured_string *string = context;
  struct gnaw_shrinker *shrinker = string->shrinker;
  if (!gnaw_can_continue(shrinker) || string->draw_index >= shrinker->base.draw_count) return false;
  const struct gnaw_draw *draw = &shrinker->base.draws[string->draw_index];
  if (!gnaw_is_string(draw)) return false;
  size_t from = draw->offset + GNAW_SIZE_PREFIX;
  gnaw_replace_substring(shrinker, string->draw_index, from, from + (size_t)draw->value, candidate);
  return gnaw_commit_candidate(shrinker);
}

void gnaw_shrink_structured_strings(struct gnaw_shrinker *shrinker) {
  const struct gnaw_trace *base = &shrinker->base;
  for (size_t i = 0; i < base->draw_count && gnaw_can_continue(shrinker); i++) {
    const struct gnaw_draw *draw = &base->draws[i];
    const struct gnaw_string_operations *operations = gnaw_get_string_operations(base, draw);
    if (operations)
      operations->shrink(gnaw_get_normalizer_data(base, draw), gnaw_get_draw_content(base, draw),
                         try_structured_string, &(struct structured_string){shrinker, i});
  }
}
