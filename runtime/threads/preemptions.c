#include "threads/preemptions.h"

#include "api/extension.h"

constexpr uint32_t MAX_AFTER = 1 << 24;
constexpr uint32_t MAX_CHOICE = 63;
/* The least bounds that are recorded when scheduled threads draw. */
constexpr uint32_t MIN_AFTER_BOUND = 31;
constexpr uint32_t MIN_CHOICE_BOUND = 2;

/* These affect only sampling. The first is a decaying maximum of the decisions in one list, by
 * is_for_one_call. */
static double recent_decision_counts[2];
static uint32_t max_alternative_count = 1;
static uint64_t after_limit = 1;

/* Some bugs need a burst of switches, and others one switch far into the run. So the scale of
 * `after` is log-uniform, and lasts for a few preemptions. */
static bool sample_after(const void *parameters, struct gnaw_random *random,
                         const struct gnaw_draw *draw, struct gnaw_sample *sample) {
  bool is_for_one_call = *(const bool *)parameters;
  uint64_t count = (uint64_t)recent_decision_counts[is_for_one_call] + 1;
  if (is_for_one_call)
    after_limit = 1 + gnaw_get_random_below(random, count);
  else if (gnaw_one_in(random, 4))
    after_limit = gnaw_one_in(random, 8) ? count : gnaw_get_random_magnitude(random, count);
  sample->number = gnaw_get_random_below(random, GNAW_MIN(after_limit, draw->max + 1));
  return true;
}

static bool sample_choice(const void *, struct gnaw_random *random, const struct gnaw_draw *draw,
                          struct gnaw_sample *sample) {
  sample->number = gnaw_get_random_below(random, GNAW_MIN(max_alternative_count, draw->max + 1));
  return true;
}

void gnaw_draw_preemptions(struct gnaw_preemption_list *list, const char *location,
                           const char *name, const struct gnaw_preemption_bound *bound) {
  *list = (struct gnaw_preemption_list){
      .items = gnaw_allocate_case_memory(bound->max_count * sizeof *list->items),
      .is_for_one_call = bound->is_for_one_call};
  uint64_t token = gnaw_repeat_(location, name, 0, bound->max_count);
  for (; gnaw_next_iteration_(token, list->count); list->count++) {
    struct gnaw_preemption *preemption = &list->items[list->count];
    preemption->draw_index = gnaw_get_draw_position().draw_index;
    preemption->after = (uint32_t)gnaw_draw_number(
        &(struct gnaw_constraints){.location = location,
                                   .name = "after",
                                   .kind = GNAW_UINT,
                                   .max = MAX_AFTER,
                                   .sample = sample_after,
                                   .sample_parameters = &bound->is_for_one_call,
                                   .sample_parameters_size = sizeof bound->is_for_one_call,
                                   .starts_preemption = true});
    preemption->choice =
        (uint32_t)gnaw_draw_number(&(struct gnaw_constraints){.location = location,
                                                              .name = "choice",
                                                              .kind = GNAW_UINT,
                                                              .max = MAX_CHOICE,
                                                              .sample = sample_choice});
  }
  /* The enumerator appends an element only where the stop flag's bound allows it. */
  if (list->count >= bound->max_enumerated_count && gnaw_can_draw())
    gnaw_set_draw_max(gnaw_get_draw_position().draw_index - 1, 0);
  gnaw_span_end_(token);
}

int gnaw_take_decision(struct gnaw_preemption_list *list, uint32_t alternative_count) {
  list->decision_count++;
  max_alternative_count = GNAW_MAX(max_alternative_count, alternative_count);
  if (list->next_index == list->count) return -1;
  struct gnaw_preemption *preemption = &list->items[list->next_index];
  if (list->default_count++ < preemption->after) return -1;
  list->next_index++;
  list->default_count = 0;
  preemption->alternative_count = alternative_count;
  return (int)(preemption->choice % alternative_count);
}

void gnaw_finish_preemptions(const struct gnaw_preemption_list *list, bool has_later_draws) {
  double *recent_count = &recent_decision_counts[list->is_for_one_call];
  *recent_count = GNAW_MAX(*recent_count * 0.98, (double)list->decision_count);
  uint32_t remaining_count = list->decision_count;
  for (uint32_t i = 0; i < list->count; i++) {
    const struct gnaw_preemption *preemption = &list->items[i];
    bool was_taken = i < list->next_index;
    /* Had a preemption not been taken, at least one more decision might have followed. */
    uint32_t max_after = was_taken ? remaining_count : 0;
    uint32_t max_choice = was_taken ? preemption->alternative_count - 1 : 0;
    if (was_taken) remaining_count -= preemption->after + 1;
    if (has_later_draws) {
      max_after = GNAW_MAX(max_after, MIN_AFTER_BOUND);
      max_choice = GNAW_MAX(max_choice, MIN_CHOICE_BOUND);
    }
    gnaw_set_draw_max(preemption->draw_index,
                      GNAW_MIN(GNAW_MAX(max_after, preemption->after), MAX_AFTER));
    gnaw_set_draw_max(preemption->draw_index + 1, GNAW_MAX(max_choice, preemption->choice));
  }
}

void gnaw_label_preemption_bound(const struct gnaw_preemption_bound *bound, bool has_later_draws) {
  static struct gnaw_byte_buffer label;
  static uint32_t formatted_key;
  uint32_t key = bound->max_count << 16 | bound->max_enumerated_count << 2 |
                 (uint32_t)bound->is_for_one_call << 1 | has_later_draws;
  if (key != formatted_key) {
    gnaw_enter_runtime();
    gnaw_truncate_buffer(&label, 0);
    gnaw_append_format(&label, "at most %u preemption%s%s", bound->max_enumerated_count,
                       bound->max_enumerated_count == 1 ? "" : "s",
                       bound->is_for_one_call ? " in each call" : "");
    if (bound->max_count > bound->max_enumerated_count)
      gnaw_append_format(&label, " if exhaustive, else %u", bound->max_count);
    if (has_later_draws)
      gnaw_append_format(&label, " (threads draw: exhaustive only for after <= %u, choice <= %u)",
                         MIN_AFTER_BOUND, MIN_CHOICE_BOUND);
    gnaw_leave_runtime();
  }
  formatted_key = key;
  gnaw_label(label.data);
}
