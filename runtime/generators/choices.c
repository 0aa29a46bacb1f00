/* Choices beyond GNAW_CHOICE. */
#include "generators/weighted_choices.h"

#include <ctype.h>

static void check_label_count(const char *location, const char *name, size_t count) {
  if (count > GNAW_MAX_LABELS)
    gnaw_raise_usage_error(location, name, "a choice has 1 to 256 labels, not %zu", count);
}

size_t gnaw_weighted_(const char *location, const char *name,
                      const struct gnaw_weighted_label_ *options, size_t count) {
  check_label_count(location, name, count);
  struct gnaw_weighted_choices choices;
  choices.count = count;
  for (size_t i = 0; i < count; i++) {
    if (!options[i].label || options[i].weight < 0)
      gnaw_raise_usage_error(location, name, "option %zu needs a label and a weight of 0 or more",
                             i + 1);
    choices.labels[i] = options[i].label;
    choices.weights[i] = (uint32_t)options[i].weight;
    choices.is_disabled[i] = false;
  }
  return gnaw_draw_weighted_label(location, name, &choices, nullptr);
}

/* Tells the apostrophe of 0xff'ff from that of a character constant such as u8'a'. */
static bool is_digit_separator(const char *list, const char *apostrophe) {
  return apostrophe > list && isxdigit((unsigned char)apostrophe[-1]) &&
         !(apostrophe - list >= 2 && apostrophe[-2] == 'u');
}

/* Splits the stringified arguments of a macro in place, and returns their number. */
static size_t split_arguments(char *list, const char **labels, size_t capacity) {
  size_t count = 0, depth = 0;
  char quote = 0;
  for (char *cursor = list, *start = list;; cursor++) {
    if (*cursor && quote) {
      if (*cursor == quote) quote = 0;
      cursor += *cursor == '\\';
    } else if (*cursor == '"' || (*cursor == '\'' && !is_digit_separator(list, cursor))) {
      quote = *cursor;
    } else if (*cursor && (*cursor != ',' || depth > 0)) {
      depth += (size_t)((*cursor == '(' || *cursor == '{') - (*cursor == ')' || *cursor == '}'));
    } else {
      bool is_last = !*cursor;
      cursor[cursor > start && cursor[-1] == ' ' ? -1 : 0] = '\0';
      start += *start == ' ';
      if (*start && count++ < capacity) labels[count - 1] = start;
      if (is_last) return count;
      start = cursor + 1;
    }
  }
}

static void initialize_labels(const char *location, const char *name, char *list,
                              const char **labels, size_t count) {
  check_label_count(location, name, count);
  if (labels[0] || split_arguments(list, labels, count) == count) return;
  labels[0] = nullptr;
  gnaw_raise_usage_error(location, name,
                         "each constant must be one argument, not a macro that expands to several");
}

size_t gnaw_enum_(const char *location, const char *name, char *list, const char **labels,
                  size_t count) {
  if (!gnaw_can_draw()) return gnaw_index_(location, name, 1);
  initialize_labels(location, name, list, labels, count);
  return gnaw_choice_(location, name, &(struct gnaw_labels_){labels, count});
}

size_t gnaw_index_(const char *location, const char *name, size_t count) {
  return (size_t)gnaw_uint_(location, name, 0, count - (count > 0));
}

size_t gnaw_pick_(const char *location, const char *name, const char *const *labels, size_t count) {
  if (count == 0) return gnaw_index_(location, name, 0);
  if (!labels)
    gnaw_raise_usage_error(location, name, "`labels` is NULL, but `count` is %zu", count);
  return (size_t)gnaw_draw_number(&(struct gnaw_constraints){.location = location,
                                                             .name = name,
                                                             .kind = GNAW_DYNAMIC_LABEL,
                                                             .max = count - 1,
                                                             .labels = labels});
}

/* A uniform bool would end half of all trees at the root, and most others soon after. */
static bool sample_recursion(const void *parameters, struct gnaw_random *random,
                             const struct gnaw_draw *draw, struct gnaw_sample *sample) {
  uint32_t depth = gnaw_load32(parameters);
  sample->number = draw->max && gnaw_get_random_below(random, 2 * depth + 5) < depth + 4;
  return true;
}

bool gnaw_recurse_(const char *location, const char *name, size_t *budget) {
  constexpr uint32_t LEAF_DEPTH = 8; /* reserved for the groups and repeats of a leaf */
  if (!budget) gnaw_raise_usage_error(location, name, "the budget is NULL");
  struct gnaw_draw_position position = gnaw_get_draw_position();
  bool can_recurse = *budget > 0 && position.depth + GNAW_MIN(LEAF_DEPTH, position.max_depth / 4) <
                                        position.max_depth;
  bool should_recurse = gnaw_draw_number(&(struct gnaw_constraints){
      .location = location,
      .name = name,
      .kind = GNAW_BOOL,
      .max = can_recurse,
      .description = can_recurse ? nullptr : "false, as the budget is spent",
      .sample = sample_recursion,
      .sample_parameters = &position.depth,
      .sample_parameters_size = sizeof position.depth});
  *budget -= should_recurse;
  return should_recurse;
}

/* A repeat of labels in ascending order, so that each subset has one encoding. */
uint64_t gnaw_draw_flags_(const char *location, const char *name, char *list, const char **labels,
                          const uint64_t *values, size_t count) {
  if (!gnaw_can_draw()) return gnaw_index_(location, name, 1);
  initialize_labels(location, name, list, labels, count);
  struct gnaw_weighted_choices choices;
  choices.count = count;
  for (size_t i = 0; i < count; i++) choices.labels[i] = labels[i];
  uint64_t flags = 0, token = gnaw_repeat_(location, name, 0, count);
  size_t planned_count = gnaw_get_planned_length(token, 0);
  for (size_t size = 0, next = 0; next < count && gnaw_next_iteration_(token, size); size++) {
    /* The weights are those of the lowest element of a uniform subset of the planned size. */
    size_t later_count = planned_count > size ? planned_count - size - 1 : 0;
    uint64_t weight = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
      size_t higher_count = count - 1 - i;
      choices.is_disabled[i] = i < next;
      choices.weights[i] = i < next ? 0 : (uint32_t)weight;
      if (i >= next)
        weight =
            higher_count > later_count ? weight * (higher_count - later_count) / higher_count : 0;
    }
    size_t index = gnaw_draw_weighted_label(location, "flag", &choices,
                                            "each flag at most once, in the order of the source");
    flags |= values[index];
    next = index + 1;
  }
  gnaw_span_end_(token);
  return flags;
}
