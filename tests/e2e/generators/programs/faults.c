#define _GNU_SOURCE
#include <errno.h>
#include <gnaw.h>
#include <stdlib.h>
#include <string.h>

/* Allocates five blocks, and frees the first twice if the third cannot be allocated. */
__attribute__((noinline)) static bool make_five(void *volatile blocks[5], bool has_bug) {
  for (int i = 0; i < 5; i++) {
    blocks[i] = i % 2 ? calloc(4, 8) : malloc(24); /* the call site */
    if (blocks[i]) continue;
    if (has_bug && i == 2) free(blocks[0]);
    while (i-- > 0) free(blocks[i]);
    return false;
  }
  return true;
}

static void use_five(bool has_bug) {
  void *volatile blocks[5];
  GNAW_FAIL_ALLOCATIONS("failing_allocation");
  bool is_made = make_five(blocks, has_bug);
  GNAW_CHECK_EQ(gnaw_failed_allocations(), !is_made);
  GNAW_COVER("failed", 10, !is_made);
  GNAW_COVER("made", 10, is_made);
  for (int i = 0; is_made && i < 5; i++) free(blocks[i]);
}

GNAW_PROPERTY(double_free) { use_five(true); }
GNAW_PROPERTY(clean_errors, .cases = 1000) { use_five(false); }

static bool can_allocate(void) {
  void *volatile block = malloc(1);
  bool has_block = block;
  free(block);
  return has_block;
}

/* Neither gnaw's own calls nor those outside the block fail, even after a discard inside it. */
GNAW_PROPERTY(other_allocations_succeed, .cases = 1000) {
  GNAW_CHECK(can_allocate());
  {
    GNAW_FAIL_ALLOCATIONS("failing_allocation");
    gnaw_regex("text", "[a-z]+");
    gnaw_any_zone("zone");
    gnaw_alloc(2 << 20);
    GNAW_CHECK_EQ(gnaw_failed_allocations(), 0);
    GNAW_CHECK(can_allocate() || errno == ENOMEM);
    GNAW_ASSUME(gnaw_bool("kept"));
  }
  GNAW_CHECK(can_allocate());
}

GNAW_PROPERTY(late_allocation) {
  GNAW_FAIL_ALLOCATIONS("failing_allocation");
  for (int i = 1; i <= 1000; i++) GNAW_CHECK(can_allocate() || i != 777);
}

GNAW_PROPERTY(retry_fails_too) {
  GNAW_FAIL_ALLOCATIONS("failing_allocation");
  GNAW_CHECK(can_allocate() || can_allocate());
}

GNAW_PROPERTY(consecutive_failures, .expect_witness = true) {
  GNAW_FAIL_ALLOCATIONS("failing_allocation");
  int consecutive_count = 0;
  for (int i = 0; i < 50; i++) {
    consecutive_count = can_allocate() ? 0 : consecutive_count + 1;
    GNAW_WITNESS(consecutive_count == 6);
  }
}

GNAW_PROPERTY(growth_in_a_step) {
  GNAW_FAIL_ALLOCATIONS("failing_allocation");
  GNAW_REPEAT("steps", 0, 30) {
    bool grows = gnaw_bool("grows");
    void *block = malloc(1);
    void *volatile grown = block && grows ? realloc(block, 2) : block;
    free(grown ? grown : block);
    GNAW_CHECK(grown || !block);
  }
}

/* Counts the calls that returned nothing. */
static size_t is_missing(void *volatile block) {
  free(block);
  return block == NULL;
}

GNAW_PROPERTY(other_allocators) {
  const char *text = gnaw_string("text", 2, 2, "a");
  void *aligned = NULL;
  GNAW_FAIL_ALLOCATIONS("failing_allocation");
  size_t missing = is_missing(strdup(text));
  missing += is_missing(strndup(text, 1));
  missing += is_missing(reallocarray(NULL, 2, 8));
  missing += is_missing(aligned_alloc(64, 64));
  int status = posix_memalign(&aligned, 64, 64);
  GNAW_CHECK_EQ(status, aligned ? 0 : ENOMEM);
  GNAW_CHECK_EQ(missing + is_missing(aligned), gnaw_failed_allocations());
  GNAW_COVER("all five failed", 0, gnaw_failed_allocations() == 5);
}

GNAW_PROPERTY(mock_fails) {
  int failures = 0;
  for (int call = 1; call <= 4; call++) failures += gnaw_fault("disk_full") && call == 3;
  GNAW_CHECK_EQ(failures, 0);
}

GNAW_PROPERTY(faults_are_rare, .cases = 2000) {
  bool fails = gnaw_fault("disk_full");
  GNAW_COVER("no fault", 65, !fails);
  GNAW_COVER("fault", 3, fails);
}

GNAW_PROPERTY(late_fault_point) {
  GNAW_FAULT_POINTS("fault");
  for (int call = 1; call <= 1000; call++) GNAW_CHECK(!gnaw_should_fail() || call != 737);
}

GNAW_PROPERTY(fault_point_in_a_step) {
  GNAW_FAULT_POINTS("fault");
  GNAW_REPEAT("steps", 0, 50) {
    int64_t key = gnaw_int("key", 0, 9);
    for (int call = 1; call <= 3; call++) GNAW_CHECK(!gnaw_should_fail() || key != 7 || call != 3);
  }
}

GNAW_PROPERTY(at_most_one_point_fails, .cases = 200) {
  int failure_count = 0;
  {
    GNAW_FAULT_POINTS("fault");
    for (int call = 0; call < 5; call++) failure_count += gnaw_should_fail();
  }
  GNAW_CHECK_LE(failure_count, 1);
  GNAW_CHECK(!gnaw_should_fail());
}

GNAW_PROPERTY(no_fault_point_is_reached) { GNAW_FAULT_POINTS("fault"); }

static void skip_inside_scopes(void *state) {
  (void)state;
  GNAW_FAULT_POINTS("fault");
  GNAW_FAIL_ALLOCATIONS("failing_allocation");
  GNAW_GROUP("arguments");
  gnaw_note("%d", gnaw_should_fail() + can_allocate());
  gnaw_skip_step();
}

static void check_no_fault(void *state) {
  (void)state;
  GNAW_CHECK(!gnaw_should_fail() && can_allocate());
}

GNAW_PROPERTY(skipping_ends_fault_scopes, .cases = 500) {
  static const gnaw_action actions[] = {{.name = "skip", .run = skip_inside_scopes}};
  GNAW_STEPS("steps", 1, 3, actions, check_no_fault, NULL);
}
