/* Properties of the mutator. Most run a subject property inside, and mutate its trace. */
#include <gnaw.h>

#include "api/executor.h"
#include "base/buffer.h"
#include "mutator/byte_mutators.h"
#include "mutator/interesting_numbers.h"
#include "mutator/mutator_table.h"

#include <string.h>

static void draw_node(int depth) {
  GNAW_GROUP("node");
  gnaw_int("key", -1000, 1000);
  if (depth == 4 || !gnaw_bool("has_children")) return;
  draw_node(depth + 1);
  draw_node(depth + 1);
}

static void draw_steps(void) {
  GNAW_REPEAT("steps", 1, 20) {
    switch (GNAW_CHOICE("kind", "number", "real", "bytes", "text", "tree")) {
    case 0: gnaw_uint("number", 10, UINT32_MAX); break;
    case 1: gnaw_double("real", -1, 1); break;
    case 2: gnaw_bytes("bytes", 0, 40); break;
    case 3: gnaw_text("text", 2, 20); break;
    default: draw_node(0); break;
    }
  }
  gnaw_uint("last", 0, UINT64_MAX);
}

static const struct gnaw_property_ subject = {
    .name = "subject", .location = "", .body = draw_steps};
static struct gnaw_executor executor;
static struct gnaw_dictionary dictionary;
static struct gnaw_mutation_context context = {.dictionary = &dictionary};
static struct gnaw_random_provider provider;

static struct gnaw_trace parent, donor;
static struct gnaw_mutation mutation = {
    .parent = &parent, .context = &context, .provider = &provider};

static const struct gnaw_trace *run_subject(struct gnaw_input input) {
  GNAW_CHECK_EQ(gnaw_execute(&executor, &input), GNAW_PASSED);
  return &executor.state->decoder->trace;
}

static const struct gnaw_trace *run_random_subject(uint32_t size) {
  gnaw_start_random_case(&provider, size);
  return run_subject((struct gnaw_input){.provider = &provider.base});
}

static void set_up(void) {
  gnaw_init_executor(&executor, &subject,
                     gnaw_create_execution_state(&subject.settings, GNAW_PRIVATE));
  gnaw_init_random_provider(&provider, &context);
  mutation.model = gnaw_create_draw_model(&provider);
  for (int i = 0; i < 500; i++) gnaw_update_draw_model(mutation.model, run_random_subject(20));
}

/* The buffer has exactly `capacity` bytes, so a sanitizer detects any write past it. */
static struct gnaw_slice mutate(unsigned index, size_t capacity) {
  context = (struct gnaw_mutation_context){.random = {gnaw_uint("seed", 0, UINT64_MAX)},
                                           .dictionary = &dictionary};
  uint32_t size = gnaw_uint32("size", 1, 40);
  gnaw_copy_trace(&donor, run_random_subject(size));
  gnaw_copy_trace(&parent, run_random_subject(size));
  context.donor = &donor;
  mutation.generated_count = size;
  mutation.out = (struct gnaw_byte_writer){gnaw_alloc(capacity), 0, capacity};
  gnaw_note("mutator %s", gnaw_get_mutator_name(index));
  GNAW_ASSUME(gnaw_apply_mutator(index, &mutation));
  return (struct gnaw_slice){mutation.out.data, mutation.out.size};
}

static unsigned find_mutator(const char *name) {
  unsigned index = 0;
  while (strcmp(gnaw_get_mutator_name(index), name) != 0)
    GNAW_CHECK_LT(++index, GNAW_MUTATOR_COUNT);
  return index;
}

GNAW_PROPERTY(a_mutant_fits_any_capacity, .setup = set_up) {
  unsigned index = gnaw_uint32("mutator", GNAW_TRIM, GNAW_MUTATOR_COUNT - 1);
  size_t capacity = gnaw_size("capacity", 1, 600);
  struct gnaw_slice mutant = mutate(index, capacity);
  GNAW_CHECK_LE(mutant.size, capacity);
  run_subject((struct gnaw_input){.bytes = mutant});
}

GNAW_PROPERTY(a_list_mutation_preserves_later_draws, .setup = set_up) {
  static const char *const names[] = {"insert", "delete", "repeat", "append", "loop"};
  struct gnaw_slice mutant = mutate(find_mutator(names[gnaw_pick("mutator", names, 5)]), 65536);
  const struct gnaw_trace *trace = run_subject((struct gnaw_input){.bytes = mutant});
  GNAW_CHECK_EQ(trace->draws[trace->draw_count - 1].value,
                parent.draws[parent.draw_count - 1].value);
}

GNAW_PROPERTY(a_generated_number_is_within_bounds) {
  static const struct gnaw_site site = {.name = "site", .location = ""};
  struct gnaw_draw draw = {.site = &site, .kind = GNAW_INT};
  if (gnaw_bool("is_real")) {
    double min = gnaw_double("low", -1e308, 1e308), max = gnaw_double("high", min, 1e308);
    GNAW_ASSUME(min < max);
    draw = (struct gnaw_draw){.site = &site,
                              .min = gnaw_double_to_bits(min),
                              .max = gnaw_double_to_bits(max),
                              .kind = GNAW_DOUBLE};
  } else {
    int64_t min = gnaw_int("min", INT64_MIN, INT64_MAX);
    draw.min = (uint64_t)min;
    draw.max = (uint64_t)gnaw_int("max", min, INT64_MAX);
  }
  struct gnaw_mutation_context own = {.random = {gnaw_uint("seed", 0, UINT64_MAX)},
                                      .dictionary = &dictionary};
  for (int i = 0; i < 50; i++) {
    uint64_t value = gnaw_generate_number(&own, &(struct gnaw_trace){0}, &draw);
    GNAW_CHECK(gnaw_is_in_bounds(&draw, value));
    GNAW_CHECK(gnaw_is_in_bounds(&draw, gnaw_perturb_number(&own, &draw, value)));
  }
}

GNAW_PROPERTY(a_byte_mutant_fits_any_capacity) {
  static const struct gnaw_site site = {.name = "site", .location = ""};
  static struct gnaw_token_ring tokens;
  static const struct gnaw_program_strings no_strings;
  static struct gnaw_weight_table weights;
  gnaw_init_byte_mutator_weights(&weights, true);
  gnaw_add_ring_token(&tokens, (struct gnaw_slice){(const uint8_t *)"token", 5});
  gnaw_buffer content = gnaw_bytes("content", 0, 200), other = gnaw_bytes("donor", 1, 200);
  size_t capacity = gnaw_size("capacity", content.size, 300);
  struct gnaw_gap_list gaps = {.count = 2, .offsets = {gnaw_uint32("gap", 0, 100), 100}};
  struct gnaw_trace trace = {.choices = gnaw_alloc(GNAW_SIZE_PREFIX)};
  struct gnaw_mutation_context own = {.random = {gnaw_uint("seed", 0, UINT64_MAX)},
                                      .dictionary = &dictionary};
  struct gnaw_byte_mutation bytes = {
      .context = &own,
      .successful_tokens = &tokens,
      .program_strings = &no_strings,
      .trace = &trace,
      .draw = &(struct gnaw_draw){.site = &site, .max = 300, .kind = GNAW_BYTES},
      .bytes = {gnaw_alloc(capacity), 0, capacity},
      .donor = {other.data, other.size},
      .gaps = &gaps,
      .donor_gaps = &gaps,
      .last_offset = SIZE_MAX};
  gnaw_write_bytes(&bytes.bytes, content.data, content.size);
  for (unsigned step = 0; step < 2 * weights.count; step++) {
    gnaw_apply_byte_mutator((unsigned)gnaw_get_random_below(&own.random, weights.count), &bytes);
    GNAW_CHECK_LE(bytes.bytes.size, capacity);
  }
}

GNAW_PROPERTY(a_dictionary_entry_parses_to_its_token) {
  static struct gnaw_dictionary parsed;
  static struct gnaw_byte_buffer text;
  gnaw_buffer token = gnaw_bytes("token", 1, GNAW_MAX_TOKEN_SIZE);
  const char *line_end = gnaw_bool("crlf") ? "\r\n" : "\n";
  gnaw_truncate_buffer(&text, 0);
  gnaw_append_format(&text, "# tokens%s%s  %s\"", line_end, line_end,
                     gnaw_bool("named") ? "a=" : "");
  for (size_t i = 0; i < token.size; i++) {
    int c = token.data[i];
    gnaw_append_format(&text,
                       c == '"' || c == '\\' ? "\\%c"
                       : c < ' ' || c > '~'  ? "\\x%02X"
                                             : "%c",
                       c);
  }
  gnaw_append_format(&text, "\" %s", gnaw_bool("ends_line") ? line_end : "");
  parsed.manual_tokens.count = 0;
  GNAW_CHECK_EQ(gnaw_parse_dictionary(&parsed, gnaw_get_buffer_slice(&text)), 0);
  GNAW_CHECK_EQ(parsed.manual_tokens.count, 1);
  GNAW_CHECK_MEM(parsed.manual_tokens.items->data, parsed.manual_tokens.items->size, token.data,
                 token.size);
}
