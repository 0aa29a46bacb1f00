/* Every generator. tests/golden/generators/PROPERTY/ holds bytes, and the cases that they decode
 * to. The notes show what the caller is given. Changing either side breaks version 1 of the
 * formats. */
#include <gnaw.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

GNAW_PROPERTY(numbers) {
  gnaw_note("%d", gnaw_int8("int8", INT8_MIN, INT8_MAX));
  gnaw_note("%d", gnaw_int16("int16", -300, -7));
  gnaw_note("%d", gnaw_int32("int32", INT32_MIN, INT32_MAX));
  gnaw_note("%" PRId64, gnaw_int64("int64", INT64_MIN, INT64_MAX));
  gnaw_note("%u", gnaw_uint8("uint8", 0, UINT8_MAX));
  gnaw_note("%u", gnaw_uint16("uint16", 10, 1000));
  gnaw_note("%u", gnaw_uint32("uint32", 0, UINT32_MAX));
  gnaw_note("%" PRIu64, gnaw_uint64("uint64", 0, UINT64_MAX));
  gnaw_note("%zu", gnaw_size("size", 1, 4096));
  gnaw_note("%a", gnaw_float("float", 0.1F, 9.5F));
  gnaw_note("%a", gnaw_any_float("any_float"));
}

GNAW_PROPERTY(strings) {
  gnaw_regex("ascii", "[a-c]+-\\d{2}(x|yz)?");
  gnaw_regex("wide", "[é-ü]{2}[^a]\\W.?");
  gnaw_bad_utf8("roomy", 8);
  gnaw_bad_utf8("full", 2);
}

GNAW_PROPERTY(near_misses) {
  gnaw_near_bytes("bytes", "\0\1\377", 3);
  gnaw_near_string("string", "aabca", "abc");
  gnaw_near_string("any_string", "secret", NULL);
  gnaw_near_text("text", "né€");
  gnaw_near_text("empty", "");
}

GNAW_PROPERTY(choices) {
  static const char *const labels[] = {"twin", "other", "twin"};
  gnaw_note("%zu", GNAW_WEIGHTED("weighted", {"often", 9}, {"never", 0}, {"seldom", 1}));
  gnaw_note("%d", GNAW_ENUM("enum", int, SEEK_END, 1 << 4, -1));
  gnaw_note("%zu", gnaw_index("index", 10));
  gnaw_note("%zu", gnaw_index("no_index", 0));
  gnaw_note("%zu", gnaw_pick("pick", labels, 3));
  gnaw_note("%zu", gnaw_pick("no_pick", labels, 0));
  GNAW_OPTIONAL("optional") {
    gnaw_bool("inner");
  }
}

static void draw_tree(size_t *budget) {
  GNAW_GROUP("tree");
  if (!gnaw_recurse("branch", budget)) return;
  draw_tree(budget);
  draw_tree(budget);
}

GNAW_PROPERTY(selections) {
  gnaw_subset("subset", 8, 1, 4);
  gnaw_permutation("order", 4);
  GNAW_CHUNKS("chunks", chunk, "abcdefgh", 8) {
    gnaw_bool("flush");
    gnaw_note("%.*s", (int)chunk.size, (const char *)chunk.data);
  }
  draw_tree(&(size_t){2});
}

static void make(void *pool) {
  size_t *object = gnaw_alloc(sizeof *object);
  *object = gnaw_size("mark", 0, 99);
  gnaw_pool_add("object", pool, object);
}

static void use(void *pool) { gnaw_note("mark %zu", *(size_t *)gnaw_pool_pick("object", pool)); }
static void drop(void *pool) { gnaw_note("mark %zu", *(size_t *)gnaw_pool_take("object", pool)); }
static bool any(const void *pool) { return ((const gnaw_pool *)pool)->count > 0; }

GNAW_PROPERTY(machines) {
  static const gnaw_action actions[] = {{"use", use, any}, {"make", make}, {"drop", drop, any}};
  GNAW_STEPS("steps", 1, 8, actions, NULL, &(gnaw_pool){0});
}

GNAW_PROPERTY(times) {
  const int64_t first = gnaw_time_of("0001-01-01"), last = gnaw_time_of("9999-12-31T23:59:59");
  const char *zone = GNAW_ZONE("zone", "Asia/Kolkata", "Europe/Amsterdam");
  gnaw_any_zone("any_zone");
  gnaw_note("%" PRId64, gnaw_instant("instant", first, last));
  gnaw_note("%" PRId64, gnaw_date("date", first, -1));
  gnaw_note("%" PRId64,
            gnaw_local_time("local", zone, gnaw_time_of("2025-01-01"), gnaw_time_of("2026-01-01")));
}

static void allocate(int count) {
  while (count-- > 0) {
    void *volatile block = malloc(1);
    free(block);
  }
}

GNAW_PROPERTY(faults) {
  gnaw_fault("first");
  gnaw_fault("second");
  GNAW_FAIL_ALLOCATIONS("allocation");
  allocate(4);
  GNAW_REPEAT("steps", 0, 2) {
    allocate(2);
  }
  gnaw_note("%zu failed", gnaw_failed_allocations());
}

GNAW_PROPERTY(flags) {
  gnaw_note("%" PRIu64, GNAW_DRAW_FLAGS("flags", SEEK_CUR, SEEK_END, 1 << 4, 32));
  gnaw_note("%" PRIu64, GNAW_DRAW_FLAGS("more_flags", 1, 2));
}

static bool is_odd_mark(const void *object) { return *(const size_t *)object % 2; }
static void clear(void *pool) { gnaw_pool_clear(pool); }

static void use_odd(void *pool) {
  const size_t *object = gnaw_pool_pick_if("object", pool, is_odd_mark);
  if (!object) gnaw_skip_step();
  gnaw_note("mark %zu, fails: %d", *object, gnaw_should_fail());
}

GNAW_PROPERTY(fault_points) {
  static const gnaw_action actions[] = {{"use_odd", use_odd}, {"make", make}, {"clear", clear}};
  GNAW_FAULT_POINTS("fault");
  GNAW_STEPS("steps", 1, 8, actions, NULL, &(gnaw_pool){0});
}

GNAW_PROPERTY(patterns) {
  gnaw_regex("flags", "(?i)(?<word>[a-cé]{2})(?s:.)");
  gnaw_regex("properties", "\\p{Lu}\\p{Greek}\\P{L}");
  gnaw_regex("lookarounds", "(?=.*\\d)(?!a).{2,4}\\b.(?<!-)");
  gnaw_regex("wildcard", "v\\d+.{0,100}end");
}
