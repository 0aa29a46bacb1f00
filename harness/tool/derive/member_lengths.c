#include "tool/derive/member_lengths.h"

#include "tool/support/words.h"

static constexpr char GENERIC_BUFFER_NAMES[] =
    "data buf buffer bytes chars text str string s ptr p base array arr list vec v payload body";

/* Returns `name` in lower case, without separators. */
static const char *normalize_name(const char *name) { return join_strings(split_words(name), ""); }

static bool is_sequence_member(const struct flat_member *member) {
  const struct member_annotation *annotation = member->annotation;
  return (member->type->kind == TYPE_POINTER || member->type->kind == TYPE_ARRAY) &&
         !member->problem && !overrides_draw(annotation) && annotation->role != MEMBER_VALUE &&
         !annotation->size && !(annotation->is_terminated && member->type->target->target);
}

static bool may_be_count(const struct flat_member *buffer, const struct flat_member *member) {
  return member->type->kind == TYPE_INTEGER && member->parent == buffer->parent &&
         !member->parent->is_union && g_str_equal(member->prefix, buffer->prefix) &&
         !overrides_draw(member->annotation) && !member->is_capacity &&
         !member->annotation->condition.tag_path;
}

/* Returns 2 if `stem` is the name of the buffer, 1 if it is its singular or its prefix, or 0. */
static int score_stem(const char *buffer_name, const char *stem) {
  if (g_str_equal(buffer_name, stem)) return 2;
  const size_t size = strlen(stem);
  if (size < 2) return 0;
  if (g_str_has_prefix(buffer_name, stem))
    return matches_any(buffer_name + size, "s es ren") ||
           matches_any(buffer_name + size, GENERIC_BUFFER_NAMES);
  return strncmp(buffer_name, stem, size - 1) == 0 && g_str_equal(stem + size - 1, "y") &&
         g_str_equal(buffer_name + size - 1, "ies");
}

/* Scores a name such as item_count or nitems: one of `affixes` with the stem of the buffer. */
static int score_affixed_name(const struct flat_member *buffer, const char *name,
                              const char *affixes) {
  const char *buffer_name = normalize_name(buffer->name);
  int best = 0;
  for (size_t size = 1; size < strlen(name); size++) {
    const char *head = copy_text(name, size), *tail = name + size;
    const int score = matches_any(head, affixes)   ? score_stem(buffer_name, tail)
                      : matches_any(tail, affixes) ? score_stem(buffer_name, head)
                                                   : 0;
    best = GNAW_MAX(best, score);
  }
  return best;
}

/* Whether `buffer` has no meaning without a length. */
static bool requires_length(const struct flat_member *buffer) {
  const enum c_type_kind kind = buffer->type->target->kind;
  return buffer->type->kind == TYPE_POINTER &&
         (buffer->annotation->role == MEMBER_ARRAY ||
          (kind != TYPE_CHAR && kind != TYPE_RECORD && buffer->annotation->role != MEMBER_STRING));
}

/* Whether a member that is only named `count` or `len` may be the length of `buffer`. */
static bool accepts_bare_length(const struct flat_member *buffer,
                                const struct flat_member *length) {
  const char *name = normalize_name(buffer->name);
  if (requires_length(buffer) || matches_any(name, GENERIC_BUFFER_NAMES)) return true;
  if (buffer->type->target->kind == TYPE_CHAR)
    return contains_word(length->name, "len length") &&
           (length == buffer + 1 || length + 1 == buffer);
  return matches_any(name, "*s children") && !matches_any(name, "*ss *us *ous");
}

static int score_length(const struct flat_member *buffer, const struct flat_member *length) {
  if (!may_be_count(buffer, length)) return 0;
  const char *name = normalize_name(length->name);
  const int count_score =
                score_affixed_name(buffer, name, "len length count cnt num numof nr nb n"),
            size_score = score_affixed_name(buffer, name, "size sz");
  if (count_score || size_score) return count_score ? 20 + count_score : 10 + size_score;
  if (!matches_any(name, "len length count cnt num n used size sz nmemb nbytes nelem* nitems") ||
      !accepts_bare_length(buffer, length))
    return 0;
  return 1 + 4 * !matches_any(name, "size sz") + 2 * requires_length(buffer) +
         (length == buffer + 1 || length + 1 == buffer);
}

static void set_length(struct flat_member *buffer, struct flat_member *length) {
  buffer->length = length;
  length->is_length = true;
}

/* Returns false if no pair remains. Only a buffer that requires a length shares one. */
static bool pair_best_length(flat_member_list members, bool allows_sharing) {
  struct flat_member *best_buffer = nullptr, *best_length = nullptr;
  int best_score = 0;
  FOR_EACH(buffer, members) {
    if (buffer->length || !is_sequence_member(buffer)) continue;
    FOR_EACH(length, members) {
      if (length->is_length && !(allows_sharing && requires_length(buffer))) continue;
      const int score = score_length(buffer, length);
      if (score > best_score) best_score = score, best_buffer = buffer, best_length = length;
    }
  }
  if (best_buffer) set_length(best_buffer, best_length);
  return best_buffer;
}

/* A capacity must not exceed the allocation, which has exactly the drawn length. */
static void pair_capacity(flat_member_list members, struct flat_member *buffer) {
  static constexpr char CAPACITY_NAMES[] = "cap capacity alloc allocated size";
  FOR_EACH(member, members) {
    if (!may_be_count(buffer, member) || member->is_length || member->annotation->min) continue;
    const char *name = normalize_name(member->name);
    const bool is_bare_length = score_length(buffer, buffer->length) < 10;
    if (!score_affixed_name(buffer, name, "cap capacity alloc allocated") &&
        !(matches_any(name, CAPACITY_NAMES) && (is_bare_length || !g_str_equal(name, "size"))))
      continue;
    buffer->capacity = member;
    member->is_capacity = true;
    return;
  }
}

void pair_length_members(flat_member_list members) {
  FOR_EACH(buffer, members) {
    const struct member_annotation *annotation = buffer->annotation;
    if (!annotation->length_name || !is_sequence_member(buffer)) continue;
    struct flat_member *length = find_flat_member(members, buffer, annotation->length_name);
    if (!length || length->type->kind != TYPE_INTEGER)
      reject_word(annotation->line, "expected a number or an integer member, not",
                  annotation->length_name);
    set_length(buffer, length);
  }
  while (pair_best_length(members, false)) continue;
  while (pair_best_length(members, true)) continue;
  FOR_EACH(buffer, members) {
    if (buffer->length && buffer->type->kind == TYPE_POINTER) pair_capacity(members, buffer);
  }
}
