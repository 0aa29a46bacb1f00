/* Makes every kind of draw, and fails with a digest of what it saw. Valid as C and C++. */
#include <gnaw.h>
#include <stdlib.h>
#include <string.h>

static uint64_t digest;

static void add_bytes(const void *data, size_t size) {
  for (size_t i = 0; i < size; i++) digest = (digest ^ ((const uint8_t *)data)[i]) * 1099511628211U;
  digest++;
}

static void add_number(uint64_t number) { add_bytes(&number, sizeof number); }
static void add_real(double real) { add_bytes(&real, sizeof real); }
static void add_text(const char *text) { add_bytes(text, strlen(text)); }
static void add_buffer(gnaw_buffer buffer) { add_bytes(buffer.data, buffer.size); }
static void add_indices(gnaw_indices list) { add_bytes(list.items, list.count * sizeof(size_t)); }

static void draw_numbers(void) {
  GNAW_GROUP("numbers");
  add_number(gnaw_bool("a"));
  add_number((uint64_t)gnaw_int("a", INT64_MIN, INT64_MAX));
  add_number((uint64_t)gnaw_int("lowest", INT64_MIN, INT64_MIN));
  add_number(gnaw_uint("a", 5, UINT64_MAX));
  add_number((uint64_t)gnaw_int8("a", -100, 100));
  add_number((uint64_t)gnaw_int16("a", -100, 100));
  add_number((uint64_t)gnaw_int32("a", -100, 100));
  add_number((uint64_t)gnaw_int64("a", -100, 100));
  add_number(gnaw_uint8("a", 0, 100));
  add_number(gnaw_uint16("a", 0, 100));
  add_number(gnaw_uint32("a", 0, UINT32_MAX));
  add_number(gnaw_uint64("a", 0, 100));
  add_number(gnaw_size("a", 0, 100));
  add_number(gnaw_fault("a"));
  add_real(gnaw_double("a", -1e300, 0.1));
  add_real(gnaw_float("a", 0.1F, 0.7F));
  GNAW_REPEAT("reals", 3, 9) {
    add_real(gnaw_any_double("a"));
    add_real(gnaw_any_float("a"));
  }
}

static const char *get_override(size_t index, void *context) {
  return index == 0 ? (const char *)context : NULL;
}

static void draw_strings(void) {
  gnaw_buffer bytes = gnaw_bytes("bytes", 0, 300);
  add_buffer(bytes);
  add_buffer(gnaw_near_bytes("bytes", bytes.data, bytes.size));
  const char *string = gnaw_string("string", 0, 30, "?/*\"\\\n=");
  add_text(string);
  add_text(gnaw_near_string("string", string, NULL));
  const char *text = gnaw_text("text", 2, 4);
  add_text(gnaw_near_text("text", text));
  add_text(gnaw_bad_utf8("text", 9));
  add_text(gnaw_regex("text", "[a-c]+\\d"));
  static char word[] = "word";
  const gnaw_grammar *grammar =
      gnaw_override_rule(gnaw_parse_abnf("s = 1*(DIGIT / w)\nw = ALPHA"), "w", get_override, word);
  add_text(gnaw_draw_from_grammar("text", grammar, "s"));
  add_text(gnaw_draw_from_grammar("text", gnaw_parse_antlr("grammar g; s : 'a' | 'b' s ;"), "s"));
  GNAW_CHUNKS("chunks", chunk, bytes.data, bytes.size) {
    add_buffer(chunk);
    if (gnaw_index("stop", 9) == 8) break;
  }
}

#define SUM(a, b) ((a) + (b))

static void draw_choices(void) {
  static const char *const labels[] = {"same", "*/", "same", "other"};
  GNAW_REPEAT("choices", 4, 9) {
    add_number(GNAW_CHOICE("choice", "x", "y", "z"));
    add_number(GNAW_WEIGHTED("choice", {"x", 1}, {"y", 2}));
    add_number((uint64_t)GNAW_ENUM("choice", int, SUM(1, 2), ',', '"', 70, 7));
    add_text(GNAW_ENUM("choice", const char *, "a,b", "a", "\"("));
    add_number(gnaw_pick("choice", labels, 4));
    add_number(GNAW_DRAW_FLAGS("flags", 1, SUM(1, 1), 1 << 4));
    GNAW_OPTIONAL("optional") add_indices(gnaw_subset("subset", 9, 1, 5));
    add_indices(gnaw_permutation("order", 4));
  }
}

static void draw_tree(size_t *budget) {
  GNAW_GROUP("node");
  add_number(*budget);
  if (!gnaw_recurse("branch", budget)) return;
  draw_tree(budget);
  draw_tree(budget);
}

static void add_time(int64_t time) {
  gnaw_calendar fields = gnaw_calendar_of(time);
  add_bytes(&fields, sizeof fields);
}

static void draw_times(void) {
  const int64_t min = gnaw_time_of("0001-01-01T00:30"), max = gnaw_time_of("9999-12-31T23:59:58Z");
  add_time(min);
  add_time(max);
  add_time(gnaw_time_of("2024-02-29"));
  const char *zone = GNAW_ZONE("zone", "Asia/Kolkata", "Europe/Amsterdam");
  add_time(gnaw_instant("time", min, max));
  add_time(gnaw_date("time", min, max));
  add_time(gnaw_local_time("time", zone, min, max));
  gnaw_use_zone(gnaw_any_zone("zone"));
  add_text(getenv("TZ"));
}

static void try_allocations(void) {
  void *volatile blocks[] = {malloc(8), NULL, NULL};
  blocks[1] = calloc(2, 8);
  blocks[2] = strdup("text");
  for (size_t i = 0; i < 3; i++) {
    add_number(blocks[i] != NULL);
    free(blocks[i]);
  }
}

static void add_object(void *pool) {
  int *object = (int *)gnaw_alloc(sizeof *object);
  *object = (int)gnaw_int("value", 0, 99);
  gnaw_pool_add("object", (gnaw_pool *)pool, object);
  try_allocations();
}

static bool is_odd(const void *object) {
  return *(const int *)object % 2 || gnaw_bool("unrecorded");
}
static bool has_objects(const void *pool) { return ((const gnaw_pool *)pool)->count > 0; }

static void pick_odd_object(void *pool) {
  GNAW_FAULT_POINTS("inner_fault");
  add_number(gnaw_should_fail());
  const int *object = (const int *)gnaw_pool_pick_if("object", (gnaw_pool *)pool, is_odd);
  if (!object) gnaw_skip_step();
  add_number((uint64_t)*object);
}

static void take_object(void *pool) {
  add_number((uint64_t)*(int *)gnaw_pool_pick("object", (gnaw_pool *)pool));
  add_number((uint64_t)*(int *)gnaw_pool_take("object", (gnaw_pool *)pool));
  if (gnaw_index("clear", 9) == 8) gnaw_pool_clear((gnaw_pool *)pool);
}

static void add_pool(void *state) {
  const gnaw_pool *pool = (const gnaw_pool *)state;
  for (size_t i = 0; i < pool->count; i++) add_number((uint64_t)*(int *)pool->items[i]);
  add_number(gnaw_should_fail());
  try_allocations();
}

static void run_steps(void) {
  static const gnaw_action actions[] = {{"take", take_object, has_objects, 1},
                                        {"add", add_object, NULL, 3},
                                        {"pick", pick_odd_object, NULL, 1}};
  static gnaw_pool pool;
  gnaw_pool_clear(&pool);
  GNAW_FAULT_POINTS("fault");
  GNAW_FAIL_ALLOCATIONS("allocation");
  GNAW_STEPS("steps", 12, 30, actions, add_pool, &pool);
  try_allocations();
  add_number(gnaw_failed_allocations());
}

static void report_digest(const char *label) {
  add_number(gnaw_index(label, 1000));
  if (!getenv("FIXED")) GNAW_FAIL("digest %016llx", (unsigned long long)digest);
}

static uint64_t initial_digest;
static void set_up(void) { initial_digest = gnaw_uint("unrecorded", 7, 9); }

GNAW_PROPERTY(draws, .setup = set_up, .cases = 10) {
  digest = initial_digest;
  GNAW_DEFER(report_digest, "in_cleanup");
  size_t budget = 5;
  draw_numbers();
  draw_strings();
  draw_choices();
  draw_tree(&budget);
  draw_times();
  run_steps();
  gnaw_label("label");
  GNAW_COVER("covered", 0, true);
  gnaw_maximize("score", 1);
  gnaw_state("state", 1);
  if (gnaw_reporting()) gnaw_note("markup <b> */ /* ?\?/ \" \\");
}
