#include "tool/derive/union_tags.h"

#include "tool/support/words.h"

enum name_match { MATCH_NONE, MATCH_TYPE, MATCH_PREFIX, MATCH_WORD, MATCH_EXACT };

string_list list_enum_values(const struct c_type *type, long long min, long long max) {
  string_list names = {};
  g_autoptr(GHashTable) values = g_hash_table_new(g_int64_hash, g_int64_equal);
  const struct c_record *record = type->record;
  FOR_EACH(enumerator, record->enumerators) {
    const size_t index = (size_t)(enumerator - record->enumerators.items);
    const bool is_count = index + 1 == record->enumerators.count &&
                          enumerator->value == enumerator[-(index > 0)].value + 1 &&
                          contains_word(enumerator->name, "count num");
    const bool is_sentinel = is_count || (index && contains_word(enumerator->name, "sentinel"));
    if (!is_sentinel && enumerator->value >= min && enumerator->value <= max &&
        g_hash_table_add(values, (void *)&enumerator->value))
      GNAW_PUSH(&names, enumerator->name);
  }
  return names;
}

/* Returns the number of leading words that all of `names` share. Each name keeps at least one. */
static size_t count_common_words(string_list names) {
  const string_list first = split_words(names.items[0]);
  for (size_t count = 0;; count++) {
    FOR_EACH(name, names) {
      const string_list words = split_words(*name);
      if (count + 1 >= words.count || !g_str_equal(words.items[count], first.items[count]))
        return count;
    }
  }
}

/* Omits the first `skipped_count` words, and those that describe no particular arm. */
static string_list get_significant_words(const char *name, size_t skipped_count) {
  const string_list words = split_words(name);
  string_list significant = {};
  for (size_t i = skipped_count; i < words.count; i++)
    if (!matches_any(words.items[i], "as val value v data kind type tag"))
      GNAW_PUSH(&significant, words.items[i]);
  if (!significant.count && words.count) GNAW_PUSH(&significant, words.items[words.count - 1]);
  return significant;
}

static const char *get_type_synonyms(const struct c_type *type) {
  if (type->target) return type->target->kind == TYPE_CHAR ? "str string text" : "ptr pointer";
  return type->kind == TYPE_REAL      ? "real float double"
         : type->kind == TYPE_BOOL    ? "bool boolean"
         : type->kind == TYPE_INTEGER ? "int integer long"
                                      : "";
}

static enum name_match match_names(const struct c_field *arm, string_list enumerator_words) {
  const string_list arm_words = get_significant_words(arm->name, 0);
  const char *arm_name = join_strings(arm_words, ""), *name = join_strings(enumerator_words, "");
  if (!*arm_name || !*name) return MATCH_NONE;
  if (g_str_equal(arm_name, name)) return MATCH_EXACT;
  FOR_EACH(word, arm_words) {
    if (contains_string(enumerator_words, *word)) return MATCH_WORD;
  }
  if (g_str_has_prefix(arm_name, name) || g_str_has_prefix(name, arm_name)) return MATCH_PREFIX;
  return matches_any(name, get_type_synonyms(arm->type)) ? MATCH_TYPE : MATCH_NONE;
}

struct arm_matcher {
  const struct c_field *const *arms;
  size_t arm_count, common_word_count;
  string_list unmatched; /* the enumerators that have no arm yet */
  string_list *values;
};

/* Assigns the enumerators that match exactly one arm at `level`. A weak match is only for an arm
 * that has no enumerator yet. Returns how many it assigned. */
static size_t assign_matches(struct arm_matcher *matcher, enum name_match level) {
  string_list unmatched = {};
  FOR_EACH(name, matcher->unmatched) {
    const string_list words = get_significant_words(*name, matcher->common_word_count);
    size_t match_count = 0, match_index = 0;
    for (size_t i = 0; i < matcher->arm_count; i++)
      if (match_names(matcher->arms[i], words) == level &&
          (level >= MATCH_WORD || !matcher->values[i].count))
        match_count++, match_index = i;
    GNAW_PUSH(match_count == 1 ? &matcher->values[match_index] : &unmatched, *name);
  }
  const size_t assigned_count = matcher->unmatched.count - unmatched.count;
  matcher->unmatched = unmatched;
  return assigned_count;
}

/* Pairs the remaining arms and enumerators in order, if there are equally many. */
static void assign_by_position(struct arm_matcher *matcher) {
  size_t remaining_count = 0, next = 0;
  for (size_t i = 0; i < matcher->arm_count; i++) remaining_count += !matcher->values[i].count;
  if (remaining_count != matcher->unmatched.count) return;
  for (size_t i = 0; i < matcher->arm_count; i++)
    if (!matcher->values[i].count) GNAW_PUSH(&matcher->values[i], matcher->unmatched.items[next++]);
}

struct tag_match match_union_tag(const struct c_record *siblings, const struct c_field *const *arms,
                                 size_t arm_count, string_list claimed) {
  struct tag_match best = {};
  size_t best_score = 0;
  FOR_EACH(field, siblings->fields) {
    if (field->type->kind != TYPE_ENUM) continue;
    const string_list names = list_enum_values(field->type, LLONG_MIN, LLONG_MAX);
    struct arm_matcher matcher = {.arms = arms,
                                  .arm_count = arm_count,
                                  .common_word_count = count_common_words(names),
                                  .values = g_new0(string_list, arm_count)};
    size_t score = contains_word(field->name, "kind type tag which variant");
    FOR_EACH(name, names) {
      const string_list words = split_words(*name);
      const bool has_no_payload =
          words.count && matches_any(words.items[words.count - 1],
                                     "none nil null empty void invalid unknown undefined unset");
      if (contains_string(claimed, *name))
        score += 2;
      else if (!has_no_payload)
        GNAW_PUSH(&matcher.unmatched, *name);
    }
    for (enum name_match level = MATCH_EXACT; level > MATCH_NONE; level--)
      score += 2 * assign_matches(&matcher, level);
    if (score <= best_score) continue;
    assign_by_position(&matcher);
    best = (struct tag_match){field, matcher.values};
    best_score = score;
  }
  return best;
}
