/* The public functions. A sentence is one string draw, whose normalizer is the grammar's parser. */
#include "api/extension.h"
#include "base/utf8.h"
#include "base/value_syntax.h"
#include "generators/grammar/sentence_mutator.h"
#include "generators/grammar/sentence_shrinker.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_CACHED_LANGUAGES = 32;
constexpr size_t MAX_OVERRIDE_TEXTS = 10000;
constexpr size_t MAX_OVERRIDE_COUNT = 1000;
constexpr size_t MAX_QUOTED_MISMATCH_SIZE = 16;

static struct {
  struct gnaw_hash_map languages; /* by the address of their source */
  unsigned shrink_depth;          /* a language that is being shrunk must not be evicted */
  /* By address, for text in read-only data: the parsed grammars, and the start rules. */
  struct gnaw_hash_map literal_sources;
} grammar_cache;

/* Frees `cfg->error` first, since the usage error does not return. */
[[noreturn]] static void raise_grammar_error(const char *location, const char *name,
                                             struct gnaw_cfg *cfg,
                                             struct gnaw_sentence_set *language) {
  char message[800];
  snprintf(message, sizeof message, "%s", cfg->error);
  if (language)
    gnaw_free_language(language);
  else
    gnaw_free_cfg(cfg);
  gnaw_raise_usage_error(location, name, "invalid grammar: %s", message);
}

/* The result is valid until a call with another source. */
static struct gnaw_sentence_set *load_language(const char *location, const char *name,
                                               const struct gnaw_grammar *source) {
  struct gnaw_hash_map *languages = &grammar_cache.languages;
  uint64_t key = gnaw_mix_bits((uintptr_t)source);
  struct gnaw_sentence_set *language = (void *)(uintptr_t)gnaw_get_map_value(languages, key);
  if (language) return language;
  if (languages->count >= MAX_CACHED_LANGUAGES && grammar_cache.shrink_depth == 0) {
    for (size_t i = 0; i < languages->capacity; i++)
      if (languages->slots[i].value)
        gnaw_free_language((void *)(uintptr_t)languages->slots[i].value);
    gnaw_clear_hash_map(languages);
  }
  language = gnaw_create_language(source);
  if (language->cfg.error) raise_grammar_error(location, name, &language->cfg, language);
  gnaw_set_map_value(languages, key, (uintptr_t)language);
  return language;
}

/* `source` has compiled before, perhaps in another process, so it has no error. */
static struct gnaw_sentence_set *get_language(const void *source) {
  return load_language("gnaw_draw_from_grammar", nullptr, source);
}

static size_t normalize_grammar_text(const void *source, struct gnaw_slice raw, uint8_t *out,
                                     size_t capacity) {
  struct gnaw_slice sentence = gnaw_normalize_sentence(get_language(source), raw);
  if (sentence.size > 0 && sentence.size <= capacity) memcpy(out, sentence.data, sentence.size);
  return sentence.size;
}

static bool copy_last_sentence(const struct gnaw_sentence_set *language, struct gnaw_sample *out) {
  out->size = language->last_sentence.size;
  if (out->size > 0) memcpy(out->data, language->last_sentence.data, out->size);
  return true;
}

static bool sample_grammar_text(const void *parameters, struct gnaw_random *random,
                                const struct gnaw_draw *, struct gnaw_sample *sample) {
  struct gnaw_sentence_set *language = get_language(*(const void *const *)parameters);
  return gnaw_sample_sentence(language, random, sample->capacity) &&
         copy_last_sentence(language, sample);
}

static bool mutate_grammar_text(const void *source, struct gnaw_random *random,
                                const struct gnaw_string_mutation *mutation,
                                struct gnaw_sample *out) {
  struct gnaw_sentence_set *language = get_language(source);
  return gnaw_mutate_sentence(language, random, mutation, out->capacity) &&
         copy_last_sentence(language, out);
}

static void shrink_grammar_text(const void *source, struct gnaw_slice text,
                                gnaw_string_candidate_function *try_candidate, void *context) {
  struct gnaw_sentence_set *language = get_language(source);
  grammar_cache.shrink_depth++;
  gnaw_shrink_sentence(language, text, try_candidate, context);
  grammar_cache.shrink_depth--;
}

static void describe_grammar_mismatch(const void *source, struct gnaw_slice text,
                                      struct gnaw_byte_buffer *out) {
  struct gnaw_parse_result result =
      gnaw_parse_sentence(&get_language(source)->parser, text, GNAW_MAX_PARSE_STEPS);
  size_t offset = result.error_offset;
  if (result.status == GNAW_PARSE_TOO_LONG) {
    gnaw_append_text(out, "the text is past the limit of 256 KiB");
  } else if (result.status == GNAW_PARSE_TOO_AMBIGUOUS) {
    gnaw_append_text(out, "the text is too long or ambiguous to parse within the limits");
  } else if (offset == text.size) {
    gnaw_append_format(out, "the text ends early, at offset %zu", offset);
  } else {
    gnaw_append_format(out, "syntax error at offset %zu, before ", offset);
    gnaw_print_quoted(out,
                      (struct gnaw_slice){text.data + offset,
                                          GNAW_MIN(text.size - offset, MAX_QUOTED_MISMATCH_SIZE)},
                      true);
  }
}

static const struct gnaw_grammar *store_source(const char *location, enum gnaw_source_kind kind,
                                               const struct gnaw_grammar *base,
                                               struct gnaw_slice text) {
  const struct gnaw_grammar *source = gnaw_intern_grammar_source(kind, base, text);
  if (source) return source;
  gnaw_raise_usage_error(location, nullptr,
                         "the distinct grammars and overrides of this run exceed 256 MiB");
}

/* Stores a grammar, whose syntax is checked first, or a start rule. */
static const struct gnaw_grammar *intern_text_source(const char *location,
                                                     enum gnaw_source_kind kind,
                                                     const struct gnaw_grammar *base,
                                                     const char *text) {
  uint64_t key = gnaw_mix_bits(gnaw_mix_bits((uintptr_t)text) + (uintptr_t)base + kind);
  const struct gnaw_grammar *source =
      (const void *)(uintptr_t)gnaw_get_map_value(&grammar_cache.literal_sources, key);
  if (source) return source;
  gnaw_enter_runtime();
  struct gnaw_slice content = {(const uint8_t *)text, strlen(text) + 1};
  if (content.size - 1 > GNAW_MAX_GRAMMAR_SIZE)
    gnaw_raise_usage_error(location, nullptr, "the text has %zu bytes, past the limit of 4 MiB",
                           content.size - 1);
  source = gnaw_find_grammar_source(kind, base, content);
  if (!source && !base) {
    struct gnaw_cfg cfg = {};
    if (!gnaw_read_grammar(&cfg, kind, text)) raise_grammar_error(location, nullptr, &cfg, nullptr);
    gnaw_free_cfg(&cfg);
  }
  if (!source) source = store_source(location, kind, base, content);
  if (gnaw_is_literal(text))
    gnaw_set_map_value(&grammar_cache.literal_sources, key, (uintptr_t)source);
  gnaw_leave_runtime();
  return source;
}

const gnaw_grammar *gnaw_parse_abnf_(const char *location, const char *text) {
  if (!text) gnaw_raise_usage_error(location, nullptr, "gnaw_parse_abnf: `text` is NULL");
  return intern_text_source(location, GNAW_SOURCE_ABNF, nullptr, text);
}

const gnaw_grammar *gnaw_parse_antlr_(const char *location, const char *text) {
  if (!text) gnaw_raise_usage_error(location, nullptr, "gnaw_parse_antlr: `text` is NULL");
  return intern_text_source(location, GNAW_SOURCE_ANTLR, nullptr, text);
}

static void append_override_text(struct gnaw_byte_buffer *texts, const char *text) {
  gnaw_enter_runtime();
  gnaw_append_bytes(texts, text, strlen(text) + 1);
  gnaw_leave_runtime();
}

const gnaw_grammar *gnaw_override_rule_(const char *location, const gnaw_grammar *grammar,
                                        const char *rule, gnaw_rule_callback *get_text,
                                        void *context) {
  if (!grammar || !rule || !get_text)
    gnaw_raise_usage_error(location, nullptr, "gnaw_override_rule: `%s` is NULL",
                           !grammar ? "grammar"
                           : !rule  ? "rule"
                                    : "get_text");
  size_t depth = 0;
  for (const struct gnaw_grammar *source = grammar; source->base; source = source->base) depth++;
  if (depth == MAX_OVERRIDE_COUNT)
    gnaw_raise_usage_error(location, nullptr, "a grammar takes at most %zu overrides", depth);
  /* Static, since `get_text` may end the case and leave by longjmp. */
  static struct gnaw_byte_buffer texts;
  texts.size = 0;
  append_override_text(&texts, rule);
  size_t count = 0;
  for (const char *text; count <= MAX_OVERRIDE_TEXTS && (text = get_text(count, context)); count++)
    append_override_text(&texts, text);
  if (count == 0 || count > MAX_OVERRIDE_TEXTS || texts.size > GNAW_MAX_GRAMMAR_SIZE)
    gnaw_raise_usage_error(location, nullptr,
                           "`get_text` for rule '%.100s' must return 1 to %zu texts, of at most 4 "
                           "MiB in all, and then NULL",
                           rule, MAX_OVERRIDE_TEXTS);
  gnaw_enter_runtime();
  const struct gnaw_grammar *source =
      store_source(location, GNAW_SOURCE_OVERRIDE, grammar, gnaw_get_buffer_slice(&texts));
  gnaw_leave_runtime();
  return source;
}

char *gnaw_draw_from_grammar_(const char *location, const char *name, const gnaw_grammar *grammar,
                              const char *start_rule) {
  static const struct gnaw_string_operations operations = {.mutate = mutate_grammar_text,
                                                           .shrink = shrink_grammar_text,
                                                           .describe_mismatch =
                                                               describe_grammar_mismatch};
  if (!grammar || !start_rule)
    gnaw_raise_usage_error(location, name, "`%s` is NULL", grammar ? "start_rule" : "grammar");
  /* On another thread this is a usage error, which must precede any use of the caches. */
  if (!gnaw_can_draw()) gnaw_index_(location, name, 1);
  const struct gnaw_grammar *source =
      intern_text_source(location, GNAW_SOURCE_START_RULE, grammar, start_rule);
  gnaw_enter_runtime();
  bool is_unicode = load_language(location, name, source)->cfg.is_unicode;
  gnaw_leave_runtime();
  struct gnaw_constraints constraints = {.location = location,
                                         .name = name,
                                         .kind = is_unicode ? GNAW_TEXT : GNAW_STRING,
                                         .max = GNAW_MAX_SENTENCE_SIZE,
                                         .normalize_string = normalize_grammar_text,
                                         .string_operations = &operations,
                                         .string_normalizer_data = source,
                                         .description = "is a sentence of its grammar",
                                         .sample = sample_grammar_text,
                                         .sample_parameters = (const void *)&source,
                                         .sample_parameters_size = sizeof(const void *)};
  return (char *)gnaw_draw_string(&constraints).data;
}
