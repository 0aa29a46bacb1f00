#include "generators/grammar/lexer.h"

#include "api/extension.h"
#include "base/utf8.h"

#include <stdlib.h>
#include <string.h>

constexpr uint32_t UNKNOWN_LEXER_STATE = 0;
constexpr uint32_t DEAD_LEXER_STATE = 1;
constexpr size_t MAX_LEXER_STATES = 20000;
constexpr size_t MAX_LEXER_ENTRIES = 1 << 20;
constexpr uint32_t OVERFLOW_LEXER_STATE = 2; /* its closure takes too many steps */
constexpr size_t BASE_CLOSURE_STEPS = 10000;
constexpr size_t CLOSURE_STEPS_PER_PATTERN = 64;
constexpr size_t MAX_TOKEN_SEARCH_STEPS = 1 << 22;
constexpr size_t MAX_TOKEN_SEARCH_STATES = 2000;

/* One way to continue a match. */
struct lexer_thread {
  uint32_t position;
  uint32_t frame; /* the innermost caller, or 0 */
  uint32_t pattern;
  uint32_t is_lazy; /* it has passed a non-greedy operator */
};

struct lexer_frame {
  uint32_t parent, return_position;
};

struct lexer_state {
  uint32_t first_thread, thread_count; /* in order of priority, each before a character set */
  uint32_t accepted_pattern;
  uint32_t search_mark; /* 1 + the pattern whose shortest text was last searched here */
  uint32_t next[128];
};

struct gnaw_lexer {
  struct gnaw_cfg *cfg;
  uint32_t *start_states; /* by mode */
  GNAW_VECTOR(struct lexer_state) states;
  GNAW_VECTOR(struct lexer_thread) threads, stack;
  GNAW_VECTOR(struct lexer_frame) frames;
  struct gnaw_hash_map state_indices, frame_indices, wide_transitions;
  /* The state under construction. */
  struct gnaw_hash_map visit_marks;
  uint64_t visit_mark;
  size_t first_thread, step_count, max_steps, total_step_count;
  uint32_t accepted_pattern, last_accepted_rule;
};

static void reset_lexer(struct gnaw_lexer *lexer) {
  lexer->states.count = lexer->threads.count = lexer->frames.count = 0;
  for (uint32_t i = 0; i <= OVERFLOW_LEXER_STATE; i++)
    GNAW_PUSH(&lexer->states, (struct lexer_state){.accepted_pattern = GNAW_CFG_NONE});
  GNAW_PUSH(&lexer->frames, (struct lexer_frame){});
  memset(lexer->start_states, 0, lexer->cfg->mode_count * sizeof *lexer->start_states);
  gnaw_free_hash_map(&lexer->state_indices);
  gnaw_free_hash_map(&lexer->frame_indices);
  gnaw_free_hash_map(&lexer->wide_transitions);
  gnaw_free_hash_map(&lexer->visit_marks);
}

/* Invalidates the indices of states. */
static void bound_lexer_memory(struct gnaw_lexer *lexer) {
  if (lexer->states.count > MAX_LEXER_STATES ||
      lexer->threads.count + lexer->visit_marks.count + lexer->wide_transitions.count >
          MAX_LEXER_ENTRIES)
    reset_lexer(lexer);
}

static uint32_t intern_lexer_frame(struct gnaw_lexer *lexer, struct lexer_frame frame) {
  uint64_t key = gnaw_mix_bits((uint64_t)frame.parent << 32 | frame.return_position);
  uint32_t index = (uint32_t)gnaw_get_map_value(&lexer->frame_indices, key);
  if (index) return index;
  gnaw_set_map_value(&lexer->frame_indices, key, lexer->frames.count);
  GNAW_PUSH(&lexer->frames, frame);
  return (uint32_t)lexer->frames.count - 1;
}

/* Pushes the alternatives of `symbol` so that the first is popped first. */
static void push_alternatives(struct gnaw_lexer *lexer, const struct gnaw_symbol *symbol,
                              struct lexer_thread thread) {
  size_t low = lexer->stack.count;
  thread.is_lazy |= symbol->is_lazy;
  GNAW_FOR_EACH_PRODUCTION(production, lexer->cfg, symbol) {
    thread.position = production->first;
    GNAW_PUSH(&lexer->stack, thread);
  }
  for (size_t high = lexer->stack.count; low + 1 < high; low++, high--) {
    struct lexer_thread swapped = lexer->stack.items[low];
    lexer->stack.items[low] = lexer->stack.items[high - 1];
    lexer->stack.items[high - 1] = swapped;
  }
}

/* Once a rule has matched, its non-greedy threads of lower priority end. */
static bool is_thread_preempted(const struct gnaw_lexer *lexer, struct lexer_thread thread) {
  return thread.is_lazy &&
         lexer->cfg->patterns.items[thread.pattern].rule == lexer->last_accepted_rule;
}

/* Follows the stacked threads until each needs a character or accepts. */
static void close_threads(struct gnaw_lexer *lexer) {
  const struct gnaw_cfg *cfg = lexer->cfg;
  while (lexer->stack.count > 0 && ++lexer->step_count < lexer->max_steps) {
    struct lexer_thread thread = lexer->stack.items[--lexer->stack.count];
    uint64_t key = gnaw_hash_bytes(&thread, sizeof thread);
    if (is_thread_preempted(lexer, thread) ||
        gnaw_get_map_value(&lexer->visit_marks, key) == lexer->visit_mark)
      continue;
    gnaw_set_map_value(&lexer->visit_marks, key, lexer->visit_mark);
    const struct gnaw_position *position = &cfg->positions.items[thread.position];
    if (position->symbol == GNAW_CFG_NONE && thread.frame == 0) {
      lexer->accepted_pattern = GNAW_MIN(lexer->accepted_pattern, thread.pattern);
      lexer->last_accepted_rule = cfg->patterns.items[thread.pattern].rule;
    } else if (position->symbol == GNAW_CFG_NONE) {
      thread.position = lexer->frames.items[thread.frame].return_position;
      thread.frame = lexer->frames.items[thread.frame].parent;
      GNAW_PUSH(&lexer->stack, thread);
    } else if (gnaw_is_terminal(&cfg->symbols.items[position->symbol])) {
      GNAW_PUSH(&lexer->threads, thread);
    } else {
      /* A call in tail position needs no frame, so a repeat has finitely many states. */
      if (position[1].symbol != GNAW_CFG_NONE)
        thread.frame =
            intern_lexer_frame(lexer, (struct lexer_frame){thread.frame, thread.position + 1});
      push_alternatives(lexer, &cfg->symbols.items[position->symbol], thread);
    }
  }
  lexer->stack.count = 0;
}

static void begin_lexer_state(struct gnaw_lexer *lexer) {
  lexer->visit_mark++;
  lexer->first_thread = lexer->threads.count;
  lexer->step_count = 0;
  lexer->accepted_pattern = lexer->last_accepted_rule = GNAW_CFG_NONE;
}

static uint32_t finish_lexer_state(struct gnaw_lexer *lexer) {
  size_t count = lexer->threads.count - lexer->first_thread;
  uint32_t index = lexer->step_count < lexer->max_steps ? DEAD_LEXER_STATE : OVERFLOW_LEXER_STATE;
  lexer->total_step_count += lexer->step_count;
  if (lexer->step_count < lexer->max_steps &&
      (count > 0 || lexer->accepted_pattern != GNAW_CFG_NONE)) {
    uint64_t key = gnaw_mix_bits(lexer->accepted_pattern);
    if (count > 0)
      key ^= gnaw_hash_bytes(&lexer->threads.items[lexer->first_thread],
                             count * sizeof(struct lexer_thread));
    index = (uint32_t)gnaw_get_map_value(&lexer->state_indices, key);
    if (index == UNKNOWN_LEXER_STATE) {
      gnaw_set_map_value(&lexer->state_indices, key, lexer->states.count);
      GNAW_PUSH(&lexer->states, (struct lexer_state){.first_thread = (uint32_t)lexer->first_thread,
                                                     .thread_count = (uint32_t)count,
                                                     .accepted_pattern = lexer->accepted_pattern});
      return (uint32_t)lexer->states.count - 1;
    }
  }
  lexer->threads.count = lexer->first_thread;
  return index;
}

static uint32_t get_start_state(struct gnaw_lexer *lexer, uint32_t mode) {
  if (lexer->start_states[mode] != UNKNOWN_LEXER_STATE) return lexer->start_states[mode];
  struct gnaw_cfg *cfg = lexer->cfg;
  begin_lexer_state(lexer);
  for (uint32_t i = 0; i < cfg->patterns.count; i++) {
    const struct gnaw_token_pattern *pattern = &cfg->patterns.items[i];
    if (pattern->mode != mode) continue;
    push_alternatives(lexer, &cfg->symbols.items[pattern->body],
                      (struct lexer_thread){.pattern = i});
    close_threads(lexer);
    if (lexer->step_count >= lexer->max_steps)
      gnaw_set_cfg_error(cfg, cfg->symbols.items[pattern->rule].offset,
                         "the lexer rule '%.100s' is left-recursive or too large",
                         cfg->symbols.items[pattern->rule].name);
  }
  return lexer->start_states[mode] = finish_lexer_state(lexer);
}

static uint32_t add_transition(struct gnaw_lexer *lexer, uint32_t state, uint32_t character) {
  uint64_t key = gnaw_mix_bits((uint64_t)state << 32 | character);
  uint32_t next = (uint32_t)gnaw_get_map_value(&lexer->wide_transitions, key);
  if (next != UNKNOWN_LEXER_STATE) return next;
  begin_lexer_state(lexer);
  for (uint32_t i = 0; i < lexer->states.items[state].thread_count; i++) {
    struct lexer_thread thread = lexer->threads.items[lexer->states.items[state].first_thread + i];
    if (!gnaw_contains_character(lexer->cfg, gnaw_get_symbol_at(lexer->cfg, thread.position++),
                                 character))
      continue;
    GNAW_PUSH(&lexer->stack, thread);
    close_threads(lexer);
  }
  next = finish_lexer_state(lexer);
  if (character < 128)
    lexer->states.items[state].next[character] = next;
  else
    gnaw_set_map_value(&lexer->wide_transitions, key, next);
  return next;
}

static uint32_t get_next_lexer_state(struct gnaw_lexer *lexer, uint32_t state, uint32_t character) {
  uint32_t next =
      character < 128 ? lexer->states.items[state].next[character] : UNKNOWN_LEXER_STATE;
  return next != UNKNOWN_LEXER_STATE ? next : add_transition(lexer, state, character);
}

struct gnaw_lexer *gnaw_create_lexer(struct gnaw_cfg *cfg) {
  struct gnaw_lexer *lexer = gnaw_allocate(1, sizeof *lexer);
  lexer->cfg = cfg;
  lexer->max_steps = BASE_CLOSURE_STEPS + CLOSURE_STEPS_PER_PATTERN * cfg->patterns.count;
  lexer->start_states = gnaw_allocate(cfg->mode_count, sizeof *lexer->start_states);
  reset_lexer(lexer);
  for (uint32_t mode = 0; mode < cfg->mode_count && !cfg->error; mode++)
    get_start_state(lexer, mode);
  return lexer;
}

void gnaw_free_lexer(struct gnaw_lexer *lexer) {
  if (!lexer) return;
  reset_lexer(lexer);
  free(lexer->start_states);
  free(lexer->states.items);
  free(lexer->threads.items);
  free(lexer->stack.items);
  free(lexer->frames.items);
  free(lexer);
}

struct gnaw_token_match gnaw_match_token(struct gnaw_lexer *lexer, uint32_t mode,
                                         struct gnaw_slice text) {
  bound_lexer_memory(lexer);
  struct gnaw_token_match match = {};
  uint32_t state = get_start_state(lexer, mode), character = 0;
  for (size_t offset = 0; character != GNAW_EOF_CHARACTER;) {
    character = offset < text.size ? text.data[offset] : GNAW_EOF_CHARACTER;
    size_t size = offset < text.size;
    if (size > 0 && character >= 0x80) {
      size = gnaw_read_utf8(text.data + offset, text.size - offset, &character);
      if (size == 0) break;
    }
    state = get_next_lexer_state(lexer, state, character);
    if (state == OVERFLOW_LEXER_STATE)
      return (struct gnaw_token_match){.scanned_size = SIZE_MAX / 2};
    if (state == DEAD_LEXER_STATE) break;
    match.scanned_size = offset += size;
    uint32_t accepted = lexer->states.items[state].accepted_pattern;
    if (accepted == GNAW_CFG_NONE || offset == 0) continue;
    match.pattern = &lexer->cfg->patterns.items[accepted];
    match.size = offset;
  }
  return match;
}

/* Lists the characters with which a thread of `pattern` continues, simplest first. */
static void list_next_characters(const struct gnaw_lexer *lexer, const struct lexer_state *state,
                                 uint32_t pattern, gnaw_index_list *characters) {
  characters->count = 0;
  const struct lexer_thread *threads = lexer->threads.items + state->first_thread;
  for (uint32_t i = 0; i < state->thread_count; i++) {
    if (threads[i].pattern != pattern) continue;
    const struct gnaw_symbol *set = gnaw_get_symbol_at(lexer->cfg, threads[i].position);
    if (set->range_count > 0 && set->value != GNAW_EOF_CHARACTER) GNAW_PUSH(characters, set->value);
    for (uint32_t rank = 0; !set->is_literal && rank < 0x7f; rank++) {
      uint32_t character = gnaw_get_character_by_rank(GNAW_TEXT, nullptr, rank);
      if (gnaw_contains_character(lexer->cfg, set, character)) GNAW_PUSH(characters, character);
    }
  }
}

struct token_search_node {
  uint32_t state, parent, character;
};

static char *format_search_path(const struct token_search_node *nodes, size_t last) {
  uint8_t bytes[GNAW_UTF8_MAX];
  size_t size = 0;
  for (size_t i = last; i > 0; i = nodes[i].parent)
    size += gnaw_write_utf8(bytes, nodes[i].character);
  char *text = gnaw_allocate(size + 1, 1);
  for (size_t i = last; i > 0; i = nodes[i].parent) {
    size_t width = gnaw_write_utf8(bytes, nodes[i].character);
    size -= width;
    memcpy(text + size, bytes, width);
  }
  return text;
}

/* A breadth-first search of the DFA, which skips the texts that an earlier rule takes. */
static char *find_shortest_token(struct gnaw_lexer *lexer, uint32_t pattern) {
  bound_lexer_memory(lexer);
  GNAW_VECTOR(struct token_search_node) nodes = {};
  gnaw_index_list characters = {};
  uint32_t start = get_start_state(lexer, lexer->cfg->patterns.items[pattern].mode);
  GNAW_PUSH(&nodes, (struct token_search_node){.state = start});
  char *text = nullptr;
  struct gnaw_cfg *cfg = lexer->cfg;
  const struct gnaw_symbol *rule = &cfg->symbols.items[cfg->patterns.items[pattern].rule];
  for (uint32_t i = 0; !text && !cfg->error && i < GNAW_MIN(nodes.count, MAX_TOKEN_SEARCH_STATES);
       i++) {
    list_next_characters(lexer, &lexer->states.items[nodes.items[i].state], pattern, &characters);
    for (size_t j = 0; !text && !cfg->error && j < characters.count; j++) {
      uint32_t next = get_next_lexer_state(lexer, nodes.items[i].state, characters.items[j]);
      if (next == OVERFLOW_LEXER_STATE || lexer->total_step_count > MAX_TOKEN_SEARCH_STEPS)
        gnaw_set_cfg_error(
            cfg, rule->offset,
            "the lexer rules that overlap '%.100s' are left-recursive or too ambiguous",
            rule->name);
      if (lexer->states.items[next].search_mark == pattern + 1) continue;
      lexer->states.items[next].search_mark = pattern + 1;
      GNAW_PUSH(&nodes, (struct token_search_node){next, i, characters.items[j]});
      if (lexer->states.items[next].accepted_pattern == pattern)
        text = format_search_path(nodes.items, nodes.count - 1);
    }
  }
  free(nodes.items);
  free(characters.items);
  return text;
}

void gnaw_find_shortest_tokens(struct gnaw_lexer *lexer) {
  for (uint32_t i = 0; i < lexer->cfg->patterns.count; i++)
    lexer->cfg->patterns.items[i].shortest_text = find_shortest_token(lexer, i);
}

void gnaw_apply_mode_commands(struct gnaw_mode_stack *modes,
                              const struct gnaw_token_pattern *pattern) {
  for (size_t i = 0; i < pattern->command_count; i++) {
    struct gnaw_mode_command command = pattern->commands[i];
    if (command.kind == GNAW_PUSH_MODE) GNAW_PUSH(&modes->saved, modes->current);
    if (command.kind == GNAW_POP_MODE && modes->saved.count > 0)
      command.mode = modes->saved.items[--modes->saved.count];
    modes->current = command.mode;
  }
}
