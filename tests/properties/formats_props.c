/* Properties of the decoder, the printer and the parser. Each executes a nested property. */
#include <gnaw.h>

#include "base/utf8.h"
#include "base/value_syntax.h"
#include "case_format/case_provider.h"
#include "case_format/print.h"
#include "decoder/raw_input.h"

#include "api/executor.h"

#include <string.h>

static void draw_numbers(void) {
  int64_t low = gnaw_int("low", INT64_MIN, INT64_MAX), high = gnaw_int("high", low, INT64_MAX);
  int64_t middle = gnaw_int("middle", low, high);
  GNAW_CHECK(low <= middle && middle <= high);
  uint64_t top = gnaw_uint("top", 0, UINT64_MAX);
  GNAW_CHECK_GE(gnaw_uint("above", top, UINT64_MAX), top);
  double from = gnaw_double("from", -1e300, 1e300), to = gnaw_double("to", from, 1e300);
  double between = gnaw_double("between", from, to);
  GNAW_CHECK(from <= between && between <= to);
  float single = gnaw_float("single", 0.1F, 0.3F);
  GNAW_CHECK(single >= 0.1F && single <= 0.3F);
  gnaw_any_double("real");
  gnaw_any_float("real");
}

static void draw_strings(void) {
  size_t min = gnaw_size("min", 0, 5), max = gnaw_size("max", min, 9);
  gnaw_buffer bytes = gnaw_bytes("bytes", min, max);
  GNAW_CHECK(bytes.size >= min && bytes.size <= max);
  const char *alphabet = gnaw_string("alphabet", 1, 4, nullptr);
  const char *string = gnaw_string("string", min, max, alphabet);
  GNAW_CHECK(strlen(string) >= min && strlen(string) <= max);
  GNAW_CHECK_EQ(strspn(string, alphabet), strlen(string));
  const char *text = gnaw_text("text", min, max);
  size_t count = gnaw_count_code_points((const uint8_t *)text, strlen(text));
  GNAW_CHECK_UTF8(text, strlen(text));
  GNAW_CHECK(count >= min && count <= max);
  gnaw_note("%s\ngnaw case v1 %s", string, text);
}

static void draw_generators(void) {
  static const char *const labels[] = {"duplicate", "other", "duplicate"};
  GNAW_CHECK_LT(gnaw_pick("pick", labels, 3), 3);
  GNAW_CHECK_EQ(gnaw_permutation("order", 3).count, 3);
  GNAW_CHECK_LE(gnaw_subset("some", 5, 1, 3).count, 3);
  const char *word = gnaw_regex("word", "[a-c]{2}(x|é+)");
  GNAW_CHECK_NE(gnaw_near_text("near", word), word);
  GNAW_CHECK_NE(gnaw_bad_utf8("bad", 4), "");
  GNAW_CHUNKS("chunks", chunk, "abc", 3) {
    if (gnaw_bool("stop")) break;
  }
  gnaw_instant("instant", gnaw_time_of("0001-01-01"), gnaw_time_of("9999-01-01"));
  gnaw_date("date", 0, gnaw_time_of("2100-01-01"));
  gnaw_fault("fault");
}

static void draw_tree(int depth) {
  GNAW_GROUP("tree");
  GNAW_REPEAT("children", depth == 0, depth < 3 ? 4 : 0) {
    switch (GNAW_CHOICE("kind", "empty", "numbers", "strings", "generators", "tree", "return")) {
    case 1: draw_numbers(); break;
    case 2: draw_strings(); break;
    case 3: draw_generators(); break;
    case 4: draw_tree(depth + 1); break;
    case 5: return;
    default: continue;
    }
  }
  gnaw_bool("last");
}

static void draw_everything(void) { draw_tree(0); }

static const struct gnaw_property_ subject = {
    .name = "subject", .location = "", .body = draw_everything};
static struct gnaw_executor executor;
static struct gnaw_case_provider provider;
static struct gnaw_case parsed;
static struct gnaw_trace first_trace;
static struct gnaw_byte_buffer text;

static void setup_subject(void) {
  gnaw_init_executor(&executor, &subject,
                     gnaw_create_execution_state(&subject.settings, GNAW_PRIVATE));
  executor.state->decoder->is_reporting = true;
}

static const struct gnaw_trace *run_subject(struct gnaw_input input) {
  const struct gnaw_execution_result *result = &executor.state->result;
  if (gnaw_execute(&executor, &input) != GNAW_PASSED)
    GNAW_FAIL("%s: %s\n%s", result->location, result->condition, result->detail);
  return &executor.state->decoder->trace;
}

static void run_arbitrary_bytes(void) {
  gnaw_buffer input = gnaw_bytes("input", 0, 1000);
  gnaw_copy_trace(&first_trace, run_subject((struct gnaw_input){
                                    .bytes = {.data = input.data, .size = input.size}}));
}

static void check_equals_first_trace(const struct gnaw_trace *trace) {
  GNAW_CHECK_MEM(trace->choices, trace->choices_size, first_trace.choices,
                 first_trace.choices_size);
  GNAW_CHECK_EQ(gnaw_compare_traces(trace, &first_trace), 0);
}

GNAW_PROPERTY(any_bytes_decode_within_bounds, .setup = setup_subject) {
  run_arbitrary_bytes();
  check_equals_first_trace(
      run_subject((struct gnaw_input){.bytes = gnaw_get_choices(&first_trace)}));
}

GNAW_PROPERTY(printed_case_round_trips, .setup = setup_subject) {
  run_arbitrary_bytes();
  gnaw_truncate_buffer(&text, 0);
  gnaw_print_case(&text, subject.name, &first_trace);
  gnaw_note("%s", text.data);
  struct gnaw_case_reader reader = gnaw_make_case_reader(gnaw_get_buffer_slice(&text));
  GNAW_CHECK(gnaw_parse_case(&reader, &parsed) && !gnaw_has_more_cases(&reader));
  struct gnaw_match_result match;
  const struct gnaw_trace *trace =
      run_subject(gnaw_start_case_provider(&provider, &parsed, &match));
  gnaw_finish_case_provider(&provider, trace, nullptr, nullptr);
  GNAW_CHECK_EQ(match.status == GNAW_MATCH_EXACT ? "" : match.reason, "");
  check_equals_first_trace(trace);
}

GNAW_PROPERTY(any_text_parses_or_gives_an_error_line, .setup = setup_subject) {
  gnaw_buffer body = gnaw_file("body");
  gnaw_truncate_buffer(&text, 0);
  if (!gnaw_bool("lacks_header")) gnaw_append_text(&text, "# gnaw case v1 subject\n");
  gnaw_append_bytes(&text, body.data, body.size);
  size_t lines = 1;
  for (size_t i = 0; i < text.size; i++) lines += text.data[i] == '\n' || text.data[i] == '\r';
  /* An exact copy, so that ASan sees a read past its end. */
  uint8_t *copy = memcpy(gnaw_alloc(text.size), text.data, text.size);
  struct gnaw_case_reader reader = gnaw_make_case_reader((struct gnaw_slice){copy, text.size});
  do {
    size_t before = reader.offset;
    if (!gnaw_parse_case(&reader, &parsed))
      GNAW_CHECK(*parsed.error && parsed.error_line >= 1 && parsed.error_line <= lines);
    GNAW_CHECK(reader.offset > before || text.size == 0);
    struct gnaw_match_result match;
    gnaw_finish_case_provider(&provider,
                              run_subject(gnaw_start_case_provider(&provider, &parsed, &match)),
                              nullptr, nullptr);
  } while (gnaw_has_more_cases(&reader));
}

GNAW_PROPERTY(file_choices_round_trip_through_raw_input) {
  static const char *const fragments[] = {"# gnaw case v1 x\n", "\377gnaw\001\r\n", "\1"};
  gnaw_truncate_buffer(&text, 0);
  gnaw_extend_buffer(&text, GNAW_SIZE_PREFIX);
  GNAW_REPEAT("content", 0, 8) {
    if (gnaw_bool("zeros"))
      gnaw_append_bytes(&text, "\0\0\0", 4);
    else
      gnaw_append_text(&text, fragments[gnaw_index("fragment", GNAW_ARRAY_LENGTH(fragments))]);
  }
  size_t size = text.size - GNAW_SIZE_PREFIX;
  gnaw_store32(text.data, (uint32_t)size);
  gnaw_buffer later = gnaw_bytes("later", 0, 4);
  gnaw_append_bytes(&text, later.data, later.size);

  uint8_t *output = gnaw_alloc(text.size + GNAW_TRAILER_MARK_SIZE);
  struct gnaw_slice raw_input = {output,
                                 gnaw_encode_file_choices(gnaw_get_buffer_slice(&text), output)},
                    file, later_choices;
  gnaw_split_raw_input(raw_input, &file, &later_choices);
  GNAW_CHECK(!gnaw_is_case_text(raw_input));
  GNAW_CHECK_MEM(file.data, file.size, text.data + GNAW_SIZE_PREFIX, size);
  for (size_t i = 0; i < later.size; i++)
    GNAW_CHECK_EQ(i < later_choices.size ? later_choices.data[i] : 0, later.data[i]);
}

/* The random provider generates the values of a long loop in batches. */
GNAW_PROPERTY(many_draws_of_one_site_stay_within_bounds) {
  for (int i = 0; i < 300; i++) GNAW_CHECK_LE((uint64_t)gnaw_int("number", 0, 100), 100);
}
