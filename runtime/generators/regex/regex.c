/* gnaw_regex: one draw of text, normalized to match a pattern.
 *
 * A trace holds the pattern's text and never a compiled automaton, so the cache may evict at any
 * time, and a trace stays valid in the parent of the process that recorded it. */
#include "api/extension.h"
#include "base/buffer.h"
#include "generators/intern_table.h"
#include "generators/regex/match_writer.h"

#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_CACHED_PATTERNS = 1024;
constexpr size_t MAX_PATTERN_CACHE_SIZE = 32 << 20;

struct compiled_regex {
  struct gnaw_dfa *dfa;
  char *description;
};

static void free_compiled_regex(void *value) {
  struct compiled_regex *regex = value;
  gnaw_free_dfa(regex->dfa);
  free(regex->description);
  free(regex);
}

static struct compiled_regex *compile_regex(const char *location, const char *name,
                                            const char *pattern) {
  gnaw_enter_runtime();
  struct gnaw_regex_tree tree = gnaw_parse_regex(pattern);
  const char *error = nullptr;
  struct gnaw_dfa *dfa = tree.error ? nullptr : gnaw_create_dfa(&tree, &error);
  gnaw_free_regex_tree(&tree);
  if (tree.error)
    gnaw_raise_usage_error(location, name, "invalid pattern /%.400s/ at offset %zu: %s", pattern,
                           tree.error_offset, tree.error);
  if (!dfa) gnaw_raise_usage_error(location, name, "the pattern /%.400s/ %s", pattern, error);
  struct compiled_regex *regex = gnaw_allocate(1, sizeof *regex);
  *regex = (struct compiled_regex){dfa, gnaw_format_text("matches /%.400s/", pattern)};
  gnaw_leave_runtime();
  return regex;
}

/* The result is valid until a call with another pattern. */
static const struct compiled_regex *get_compiled_regex(const char *location, const char *name,
                                                       const char *pattern) {
  static struct gnaw_intern_table cache;
  static size_t cache_size;
  struct gnaw_interned *entry = gnaw_intern(&cache, pattern);
  if (entry->value) return entry->value;
  if (cache.entries.count > MAX_CACHED_PATTERNS || cache_size > MAX_PATTERN_CACHE_SIZE) {
    gnaw_clear_intern_table(&cache, free_compiled_regex);
    cache_size = 0;
    entry = gnaw_intern(&cache, pattern);
  }
  struct compiled_regex *regex = entry->value = compile_regex(location, name, pattern);
  cache_size += entry->size + gnaw_measure_dfa(regex->dfa);
  return regex;
}

/* `pattern` has compiled before, so it has no error. */
static struct gnaw_dfa *get_pattern_dfa(const void *pattern) {
  return get_compiled_regex("gnaw_regex", nullptr, pattern)->dfa;
}

static size_t normalize_regex_text(const void *pattern, struct gnaw_slice input, uint8_t *out,
                                   size_t capacity) {
  return gnaw_normalize_match(get_pattern_dfa(pattern), input, out, capacity);
}

static uint32_t get_next_regex_character(const void *pattern, struct gnaw_slice prefix,
                                         uint32_t after) {
  return gnaw_get_next_match_character(get_pattern_dfa(pattern), prefix, after);
}

static bool sample_regex_text(const void *pattern, struct gnaw_random *random,
                              const struct gnaw_draw *, struct gnaw_sample *sample) {
  if (gnaw_one_in(random, 5)) return false;
  gnaw_sample_match(get_pattern_dfa(pattern), random, sample);
  return true;
}

char *gnaw_regex_(const char *location, const char *name, const char *pattern) {
  if (!pattern) gnaw_raise_usage_error(location, name, "the pattern is NULL");
  /* On another thread this is a usage error, which must precede any use of the caches. */
  if (!gnaw_can_draw()) gnaw_index_(location, name, 1);
  const struct compiled_regex *regex = get_compiled_regex(location, name, pattern);
  const struct gnaw_nfa *nfa = &regex->dfa->nfa;
  struct gnaw_constraints constraints = {.location = location,
                                         .name = name,
                                         .kind = GNAW_TEXT,
                                         .min = nfa->nodes.items[nfa->start].distance,
                                         .max = nfa->max_length,
                                         .normalize_string = normalize_regex_text,
                                         .get_next_character = get_next_regex_character,
                                         .string_normalizer_data = pattern,
                                         .description = regex->description,
                                         .sample = sample_regex_text,
                                         .sample_parameters = pattern,
                                         .sample_parameters_size = strlen(pattern) + 1};
  return (char *)gnaw_draw_string(&constraints).data;
}
