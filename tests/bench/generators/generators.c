/* A property for each generator, at the size $SIZE. */
#include <gnaw.h>

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_SIZE = 10000 };

static size_t size;
static char sample[8 * MAX_SIZE + 1], pattern[64];

static void set_up(void) {
  const char *text = getenv("SIZE");
  size = text ? strtoul(text, NULL, 10) : 100;
  if (size > MAX_SIZE) errx(2, "SIZE=%zu exceeds %d", size, MAX_SIZE);
  for (size_t i = 0; i < 8 * size; i++) sample[i] = (char)('a' + i % 26);
  snprintf(pattern, sizeof pattern, "([a-z]{1,8}@\\w{1,8}\\.(com|org),){%zu}", size / 10);
}

#define TIMED(name, ...)                                                                           \
  GNAW_PROPERTY(name, .setup = set_up) { __VA_ARGS__; }
#define TIMED_EACH(name, ...) TIMED(name, for (size_t i = 0; i < size; i++)(void)(__VA_ARGS__))

static void make_object(void *pool) { gnaw_pool_add("object", (gnaw_pool *)pool, pool); }
static void use_object(void *pool) { gnaw_pool_pick("object", (gnaw_pool *)pool); }
static void drop_object(void *pool) { gnaw_pool_take("object", (gnaw_pool *)pool); }
static void draw_argument(void *unused) { (void)unused, (void)gnaw_int("x", 0, 99); }
static bool has_objects(const void *pool) { return ((const gnaw_pool *)pool)->count > 0; }

static const gnaw_action simple_actions[] = {
    {"a", draw_argument}, {"b", draw_argument}, {"c", draw_argument}};
static const gnaw_action pool_actions[] = {
    {"make", make_object}, {"use", use_object, has_objects}, {"drop", drop_object, has_objects}};

static void draw_tree(size_t *budget) {
  GNAW_GROUP("tree");
  if (gnaw_recurse("branch", budget)) {
    draw_tree(budget);
    draw_tree(budget);
  } else {
    gnaw_int("leaf", 0, 99);
  }
}

static void draw_option(void) {
  GNAW_OPTIONAL("x") {
    gnaw_int("y", 0, 99);
  }
}

static void allocate(void) {
  GNAW_FAIL_ALLOCATIONS("allocation");
  void *volatile block = malloc(16);
  free(block);
}

static const char *const labels[] = {"red", "green", "blue"};
enum { YEAR_2025 = 1735689600, YEAR_2026 = 1767225600 };

TIMED_EACH(gnaw_int, gnaw_int("x", INT64_MIN, INT64_MAX))
TIMED_EACH(gnaw_int32, gnaw_int32("x", INT32_MIN, INT32_MAX))
TIMED_EACH(gnaw_float, gnaw_float("x", -1000, 1000))
TIMED_EACH(gnaw_any_float, gnaw_any_float("x"))
TIMED(gnaw_regex, gnaw_regex("x", pattern))
TIMED(gnaw_bad_utf8, gnaw_bad_utf8("x", 8 * size))
TIMED(gnaw_near_bytes, gnaw_near_bytes("x", sample, 8 * size))
TIMED(gnaw_near_string, gnaw_near_string("x", sample, NULL))
TIMED(gnaw_near_text, gnaw_near_text("x", sample))
TIMED_EACH(GNAW_WEIGHTED, GNAW_WEIGHTED("x", {"a", 5}, {"b", 2}, {"c", 1}))
TIMED_EACH(GNAW_ENUM, GNAW_ENUM("x", int, SEEK_SET, SEEK_CUR, SEEK_END))
TIMED_EACH(gnaw_index, gnaw_index("x", 100))
TIMED_EACH(gnaw_pick, gnaw_pick("x", labels, 3))
TIMED_EACH(GNAW_OPTIONAL, draw_option())
TIMED(gnaw_subset, gnaw_subset("x", size, 0, size))
TIMED(gnaw_permutation, gnaw_permutation("x", size))
TIMED(gnaw_recurse, draw_tree(&(size_t){size}))
TIMED(GNAW_CHUNKS, GNAW_CHUNKS("x", chunk, sample, 8 * size){})
TIMED(GNAW_STEPS, GNAW_STEPS("x", size, size, simple_actions, NULL, NULL))
TIMED(gnaw_pool, GNAW_STEPS("x", size, size, pool_actions, NULL, &(gnaw_pool){0}))
TIMED_EACH(gnaw_instant, gnaw_instant("x", 0, YEAR_2026))
TIMED_EACH(gnaw_date, gnaw_date("x", 0, YEAR_2026))
TIMED_EACH(gnaw_local_time, gnaw_local_time("x", "Europe/Amsterdam", YEAR_2025, YEAR_2026))
TIMED_EACH(GNAW_ZONE, GNAW_ZONE("x", "UTC", "Asia/Kolkata", "Europe/Amsterdam"))
TIMED_EACH(gnaw_any_zone, gnaw_any_zone("x"))
TIMED_EACH(gnaw_fault, gnaw_fault("x"))
TIMED_EACH(GNAW_FAIL_ALLOCATIONS, allocate())
