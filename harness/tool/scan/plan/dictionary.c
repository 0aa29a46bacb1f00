#include "tool/scan/plan/dictionary.h"

static constexpr size_t MAX_TOKEN_COUNT = 100;
static constexpr size_t MAX_LITERAL_LENGTH = 46;

struct token_collector {
  GHashTable *tokens, *visited_bodies;
  GString *text;
};

static const char *get_conversion_sample(char conversion, bool is_year) {
  if (conversion == 'Y' || (is_year && strchr("diu", conversion))) return "2024";
  if (strchr("feg", conversion)) return "1.5";
  if (strchr("sc[", conversion)) return "a";
  return conversion == 'n' ? "" : "12";
}

/* Replaces each conversion of a format by text that matches it. */
static void add_token(struct token_collector *collector, const char *literal,
                      bool starts_with_year) {
  GString *token = g_string_new("");
  for (const char *next = literal; *next; next++) {
    const size_t flag_size = *next == '%' ? 1 + strspn(next + 1, "0123456789*.-+lhzjL") : 0;
    if (flag_size && (g_ascii_isalpha(next[flag_size]) || next[flag_size] == '[')) {
      next += flag_size;
      g_string_append(token, get_conversion_sample(*next, starts_with_year));
      if (*next == '[' && strchr(next, ']')) next = strchr(next, ']');
      starts_with_year = false;
    } else {
      g_string_append_printf(token, g_ascii_isalnum(*next) ? "%c" : "\\x%02x", *next & 0xff);
    }
  }
  const char *escaped = finish_text(token);
  if (*escaped && add_to_set(collector->tokens, escaped))
    g_string_append_printf(collector->text, "\"%s\"\n", escaped);
}

static bool is_in_diagnostic(const struct c_node *literal) {
  const struct c_node *call = literal->parent;
  while (call && call->kind != NODE_CALL) call = call->parent;
  return call && matches_any(get_called_name(call), "__assert_fail *printf");
}

static void add_body_tokens(struct token_collector *collector, const struct c_body *body) {
  if (!body || !g_hash_table_add(collector->visited_bodies, (void *)body)) return;
  FOR_EACH_NODE(node, body->root) {
    if (g_hash_table_size(collector->tokens) >= MAX_TOKEN_COUNT) return;
    if (node->symbol && node->symbol->is_function) add_body_tokens(collector, node->symbol->body);
    if (node->kind != NODE_STRING || strlen(node->text) > MAX_LITERAL_LENGTH ||
        is_in_diagnostic(node))
      continue;
    add_token(collector, node->text, false);
    add_token(collector, node->text, true);
  }
}

const char *format_dictionary(const struct test_spec *spec) {
  static const char *const dates[] = {"2024-03-10", "2024-03-10T12:30:00", "2024-03-10T12:30:00Z",
                                      "2024-03-10 12:30:00"};
  g_autoptr(GHashTable) tokens = create_string_table();
  g_autoptr(GHashTable) visited_bodies = g_hash_table_new(nullptr, nullptr);
  struct token_collector collector = {tokens, visited_bodies, g_string_new("")};
  if (spec->function->effects & EFFECT_TIME_ZONE)
    for (size_t i = 0; i < GNAW_ARRAY_LENGTH(dates); i++) add_token(&collector, dates[i], false);
  if (spec->rule == RULE_LOCALE) add_token(&collector, "1.5", false);
  add_body_tokens(&collector, spec->function->body);
  if (spec->inverse) add_body_tokens(&collector, spec->inverse->body);
  if (is_sequence_spec(spec))
    FOR_EACH(step, spec->machine->steps) add_body_tokens(&collector, step->function->body);
  return finish_text(collector.text);
}
