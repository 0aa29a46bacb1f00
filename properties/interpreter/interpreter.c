#include "interpreter.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_VARIABLES = 64, MAX_DEPTH = 64 };

struct variable {
  const char *name;
  size_t name_size;
  unsigned value;
};

struct interpreter {
  const char *cursor;
  struct variable variables[MAX_VARIABLES];
  size_t variable_count, depth;
  size_t scope_start; /* the index of the first variable of the innermost block */
  bool has_failed;
};

static bool accept_text(struct interpreter *state, const char *text) {
  if (state->has_failed || strncmp(state->cursor, text, strlen(text)) != 0) return false;
  state->cursor += strlen(text);
  return true;
}

static void expect_text(struct interpreter *state, const char *text) {
  if (!accept_text(state, text)) state->has_failed = true;
}

static struct variable read_name(struct interpreter *state) {
  struct variable variable = {.name = state->cursor,
                              .name_size = strspn(state->cursor, "abcdefghijklmnopqrstuvwxyz")};
  state->cursor += variable.name_size;
  return variable;
}

/* Searches from the newest variable down to index `first`. */
static struct variable *find_variable(struct interpreter *state, struct variable key,
                                      size_t first) {
  for (size_t i = state->variable_count; i-- > first;) {
    struct variable *variable = &state->variables[i];
    if (variable->name_size == key.name_size &&
        memcmp(variable->name, key.name, key.name_size) == 0)
      return variable;
  }
  return NULL;
}

static unsigned evaluate_sum(struct interpreter *state);

/* A second `let` of a name in the same block reuses its variable. */
static void execute_let(struct interpreter *state) {
  struct variable variable = read_name(state);
  expect_text(state, "=");
  variable.value = evaluate_sum(state);
  expect_text(state, ";");
#ifdef INTERPRETER_BUG
  struct variable *existing = find_variable(state, variable, 0);
#else
  struct variable *existing = find_variable(state, variable, state->scope_start);
#endif
  if (existing)
    *existing = variable;
  else if (state->variable_count < MAX_VARIABLES)
    state->variables[state->variable_count++] = variable;
  else
    state->has_failed = true;
}

static unsigned evaluate_block(struct interpreter *state) {
  size_t outer_scope_start = state->scope_start;
  state->scope_start = state->variable_count;
  if (++state->depth > MAX_DEPTH) state->has_failed = true;
  while (accept_text(state, "let ")) execute_let(state);
  unsigned value = evaluate_sum(state);
  state->depth--;
  state->variable_count = state->scope_start;
  state->scope_start = outer_scope_start;
  return value;
}

static unsigned evaluate_term(struct interpreter *state) {
  if (accept_text(state, "{")) {
    unsigned value = evaluate_block(state);
    expect_text(state, "}");
    return value;
  }
  if (*state->cursor >= '0' && *state->cursor <= '9') {
    char *end;
    unsigned value = (unsigned)strtoul(state->cursor, &end, 10);
    state->cursor = end;
    return value;
  }
  const struct variable *variable = find_variable(state, read_name(state), 0);
  if (!variable) state->has_failed = true;
  return variable ? variable->value : 0;
}

static unsigned evaluate_sum(struct interpreter *state) {
  unsigned sum = evaluate_term(state);
  while (accept_text(state, "+")) sum += evaluate_term(state);
  return sum;
}

bool run_program(const char *source, unsigned *result) {
  struct interpreter state = {.cursor = source};
  *result = evaluate_block(&state);
  return !state.has_failed && *state.cursor == '\0';
}
