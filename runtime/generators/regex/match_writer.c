#include "generators/regex/match_writer.h"

#include "base/bits.h"
#include "base/utf8.h"

/* `size` continues to count past `capacity`. */
struct match_writer {
  struct gnaw_dfa *dfa;
  struct gnaw_dfa_state *state;
  uint8_t *out;
  size_t size, capacity, length;
};

static struct match_writer begin_match(struct gnaw_dfa *dfa, uint8_t *out, size_t capacity) {
  return (struct match_writer){
      .dfa = dfa, .state = gnaw_get_start_state(dfa), .out = out, .capacity = capacity};
}

/* `character` is in `interval`, which is a move of the current state. */
[[gnu::always_inline]] static inline void
append_match_character(struct match_writer *writer, size_t interval, uint32_t character) {
  if (GNAW_UNLIKELY(character >= 0x80)) {
    uint8_t bytes[GNAW_UTF8_MAX];
    for (size_t i = 0, size = gnaw_write_utf8(bytes, character); i < size; i++, writer->size++)
      if (writer->size < writer->capacity) writer->out[writer->size] = bytes[i];
  } else {
    if (writer->size < writer->capacity) writer->out[writer->size] = (uint8_t)character;
    writer->size++;
  }
  writer->length++;
  writer->state = gnaw_get_next_state(writer->dfa, writer->state, interval);
}

/* Part of the bytes format. A character that cannot come next selects, by its remainder, one of the
 * ASCII characters that can, or else becomes the simplest that can. The shortest and simplest
 * suffix that completes a match follows. */
size_t gnaw_normalize_match(struct gnaw_dfa *dfa, struct gnaw_slice input, uint8_t *out,
                            size_t capacity) {
  const struct gnaw_code_point_range *intervals = dfa->nfa.intervals.items;
  struct match_writer writer = begin_match(dfa, out, capacity);
  for (size_t offset = 0; offset < input.size; offset++) {
    const struct gnaw_dfa_state *state = writer.state;
    uint32_t character = input.data[offset];
    if (GNAW_UNLIKELY(character >= 0x80)) {
      uint32_t code_point = character; /* a byte that starts no character is Latin-1 */
      size_t size = gnaw_read_utf8(input.data + offset, input.size - offset, &code_point);
      offset += size - (size > 0);
      character = code_point;
    }
    size_t interval = gnaw_find_interval(&dfa->nfa, character);
    if (GNAW_UNLIKELY(character == 0 ||
                      gnaw_get_next_distance(dfa, state, interval) == GNAW_UNREACHABLE)) {
      if (state->move_count == 0) break;
      interval = state->moves[state->ascii_count ? character % state->ascii_count : 0];
      character = intervals[interval].first;
    }
    append_match_character(&writer, interval, character);
  }
  while (writer.state->distance > 0)
    append_match_character(&writer, writer.state->shortest_move,
                           intervals[writer.state->shortest_move].first);
  return writer.size;
}

uint32_t gnaw_get_next_match_character(struct gnaw_dfa *dfa, struct gnaw_slice prefix,
                                       uint32_t after) {
  struct gnaw_dfa_state *state = gnaw_get_start_state(dfa);
  for (size_t offset = 0; offset < prefix.size;) {
    uint32_t character = 0;
    size_t size = gnaw_read_utf8(prefix.data + offset, prefix.size - offset, &character);
    size_t interval = gnaw_find_interval(&dfa->nfa, character);
    if (size == 0 || gnaw_get_next_distance(dfa, state, interval) == GNAW_UNREACHABLE) return 0;
    state = gnaw_get_next_state(dfa, state, interval);
    offset += size;
  }
  uint32_t lowest = UINT32_MAX;
  for (size_t i = 0; i < state->move_count; i++) {
    struct gnaw_code_point_range interval = dfa->nfa.intervals.items[state->moves[i]];
    if (interval.last > after) lowest = GNAW_MIN(lowest, GNAW_MAX(interval.first, after + 1));
  }
  return lowest == UINT32_MAX ? 0 : lowest;
}

/* Selects uniformly among the branches with probability `branch_rate` / 16, and otherwise among the
 * moves. ASCII has most of a class's moves, so one time in 16 it is excluded. */
static inline size_t sample_move(const struct gnaw_dfa_state *state, uint32_t bits,
                                 uint32_t branch_rate) {
  uint32_t first = 0, count = state->move_count;
  if (GNAW_UNLIKELY(state->ascii_count < count) && (bits & 0xf0) == 0) {
    first = state->ascii_count;
    count -= first;
  } else if (GNAW_UNLIKELY(count > 2 * GNAW_ASCII_INTERVAL_COUNT) && state->ascii_count &&
             (bits & 0x100)) {
    count = state->ascii_count; /* a Unicode property has hundreds of other intervals */
  }
  uint32_t branch_mask = -(uint32_t)((state->branch_count > 1) & ((bits & 15) < branch_rate));
  first += branch_mask & (state->move_count - first);
  count += branch_mask & (state->branch_count - count);
  return state->moves[first + ((uint64_t)bits * count >> 32)];
}

static uint32_t sample_interval(struct gnaw_code_point_range interval, struct gnaw_random *random) {
  uint64_t width = interval.last - interval.first;
  if (width == 0) return interval.first;
  uint64_t max_offset = width >> gnaw_get_random_below(random, gnaw_get_bit_width(width));
  return interval.first + (uint32_t)gnaw_get_random_below(random, max_offset + 1);
}

static bool can_append_ascii(const struct match_writer *writer, uint32_t character) {
  return gnaw_get_next_distance(writer->dfa, writer->state,
                                writer->dfa->nfa.ascii_intervals[character]) != GNAW_UNREACHABLE;
}

static bool is_digit_interval(const struct gnaw_dfa *dfa, size_t interval) {
  return dfa->nfa.intervals.items[interval].first - '0' < 10;
}

/* Appends as many digits as the pattern allows of a number at which integer types overflow, and
 * then a character that ends the number. Returns whether the text should end instead. */
static bool append_boundary_number(struct match_writer *writer, struct gnaw_random *random) {
  static const char *const powers[] = {"128",
                                       "256",
                                       "32768",
                                       "65536",
                                       "2147483648",
                                       "4294967296",
                                       "2147483648",
                                       "4294967296",
                                       "9007199254740992",
                                       "9223372036854775808",
                                       "18446744073709551616"};
  struct gnaw_dfa *dfa = writer->dfa;
  for (const char *digit = powers[gnaw_get_random_below(random, GNAW_ARRAY_LENGTH(powers))]; *digit;
       digit++) {
    /* A power of two ends in 2, 4, 6 or 8, so its neighbors differ only in the last digit. */
    uint32_t character = (uint32_t)*digit;
    if (!digit[1]) character += (uint32_t)gnaw_get_random_below(random, 3) - 1;
    if (!can_append_ascii(writer, character)) return false;
    append_match_character(writer, dfa->nfa.ascii_intervals[character], character);
  }
  const struct gnaw_dfa_state *state = writer->state;
  size_t start = (size_t)gnaw_get_random_below(random, (size_t)state->move_count + 1);
  for (size_t i = 0; i < state->move_count; i++) {
    size_t interval = state->moves[(start + i) % state->move_count];
    if (is_digit_interval(dfa, interval)) continue;
    append_match_character(writer, interval, dfa->nfa.intervals.items[interval].first);
    return false;
  }
  return true;
}

/* A random walk of a random length, and then a shortest path to a match. */
void gnaw_sample_match(struct gnaw_dfa *dfa, struct gnaw_random *random,
                       struct gnaw_sample *sample) {
  constexpr size_t MAX_NUMBER_SIZE = 20 + GNAW_UTF8_MAX;
  struct match_writer writer = begin_match(dfa, sample->data, sample->capacity);
  uint64_t min_length = writer.state->distance, extra_length = dfa->nfa.max_length - min_length;
  uint32_t branch_rate = (uint32_t)gnaw_get_random_below(random, 4) * 4;
  if (dfa->nfa.max_length == GNAW_UNBOUNDED)
    extra_length = UINT64_C(4) << gnaw_get_random_below(random, gnaw_one_in(random, 16) ? 9 : 5);
  uint64_t length = min_length + gnaw_get_random_below(random, extra_length + extra_length / 4 + 1);
  bool has_boundary_numbers = gnaw_one_in(random, 6), is_in_number = false;
  /* A local copy, which the compiler knows that the stores of bytes do not alias. */
  struct gnaw_random move_random = {gnaw_get_random_bits(random)};
  while (writer.state->move_count > 0 && (writer.length < length || writer.state->distance > 0) &&
         writer.size + GNAW_UTF8_MAX <= writer.capacity) {
    const struct gnaw_dfa_state *state = writer.state;
    size_t interval = sample_move(state, (uint32_t)gnaw_get_random_bits(&move_random), branch_rate);
    if (writer.length >= length && gnaw_get_next_distance(dfa, state, interval) >= state->distance)
      interval = state->shortest_move;
    if (GNAW_UNLIKELY(has_boundary_numbers)) {
      bool starts_number = !is_in_number && is_digit_interval(dfa, interval);
      is_in_number = is_digit_interval(dfa, interval);
      if (starts_number && writer.length <= length && gnaw_one_in(random, 2) &&
          writer.size + MAX_NUMBER_SIZE <= writer.capacity) {
        if (append_boundary_number(&writer, random)) length = 0;
        is_in_number = writer.size == 0 || (uint8_t)(writer.out[writer.size - 1] - '0') < 10;
        continue;
      }
    }
    struct gnaw_code_point_range range = dfa->nfa.intervals.items[interval];
    append_match_character(&writer, interval, sample_interval(range, random));
  }
  sample->size = writer.size;
}
