/* gnaw: a coverage-guided fuzzer and property runner for C.
 *
 * A property draws named values and checks something about them. Link it with gnaw-test for a
 * quick test, or with gnaw-fuzz and -fsanitize=fuzzer for a libFuzzer target.
 *
 *   GNAW_PROPERTY(abs_is_never_negative) {
 *     int x = (int)gnaw_int("x", INT_MIN, INT_MAX);
 *     GNAW_CHECK(abs(x) >= 0);
 *   }
 *
 * The name of a draw is an identifier, and all bounds are inclusive. Names that end in an
 * underscore are private to the macros, and may change. */
#ifndef GNAW_H
#define GNAW_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define GNAW_VERSION "1.1.0"

/* ---- Properties ---------------------------------------------------------------------------- */

/* Defines and registers a property. Settings may follow the name, in any order:
 *
 *   GNAW_PROPERTY(parser_survives, .cases = 500, .timeout_ms = 200) { ... } */
#define GNAW_PROPERTY(...) GNAW_PROPERTY_(__VA_ARGS__, , , , , , , , , )

struct gnaw_settings {
  uint64_t cases;      /* number of cases in the test program; default 10,000 */
  uint64_t timeout_ms; /* for one case; default 5,000 */
  uint32_t max_draws;  /* a case with more draws is discarded; default 100,000 */
  uint32_t max_depth;  /* likewise for nested groups and repeats; default 200 */
  void (*setup)(void); /* runs once in each process, before its first case */
  const char *skip;    /* why the property is not run */
  bool expect_failure; /* the property passes only if a case fails */
  bool expect_witness; /* the property passes only if a case meets GNAW_WITNESS */
};

/* Compiles a case into the program, to be replayed with the corpus of the property that its header
 * names. --regression writes one.
 *
 *   GNAW_CASE("# gnaw case v1 abs_is_never_negative\n" "x: -2147483648\n") */
#define GNAW_CASE(text)                                                                            \
  GNAW_COUNTING_ GNAW_CASE_(GNAW_UNIQUE_(gnaw_embed_), text)                                       \
  GNAW_COUNTED_

/* For a program with its own main. gnaw_main takes gnaw's flags and runs every property; gnaw_run
 * runs one, or all for NULL, with the default flags. Both return the exit code: 0 if all passed.
 * The program exits 2 if a property never ran, unless it has called gnaw_allow_unrun. */
int gnaw_main(int argc, char **argv);
int gnaw_run(const char *property);
void gnaw_allow_unrun(void);

/* ---- Draws --------------------------------------------------------------------------------- */

/* Drawn memory belongs to the case, may be written to, and has exact bounds under ASan. */
typedef struct gnaw_buffer {
  uint8_t *data;
  size_t size;
} gnaw_buffer;

/* bool; shrinks to false. */
#define gnaw_bool(name) GNAW_DRAW_(gnaw_bool_(GNAW_HERE_, name))

/* int64_t and uint64_t; they shrink toward zero. Bounds may depend on earlier draws. */
#define gnaw_int(name, min, max) GNAW_DRAW_(gnaw_int_(GNAW_HERE_, name, min, max))
#define gnaw_uint(name, min, max) GNAW_DRAW_(gnaw_uint_(GNAW_HERE_, name, min, max))

/* double; shrinks to whole numbers near zero. gnaw_any_double adds NaN to the full range. */
#define gnaw_double(name, min, max) GNAW_DRAW_(gnaw_double_(GNAW_HERE_, name, min, max))
#define gnaw_any_double(name) GNAW_DRAW_(gnaw_any_double_(GNAW_HERE_, name))

/* size_t: the index of one of up to 256 labels. The first is the simplest.
 *
 *   switch (GNAW_CHOICE("action", "push", "pop")) { ... } */
#define GNAW_CHOICE(name, ...) GNAW_DRAW_(gnaw_choice_(GNAW_HERE_, name, GNAW_LABELS_(__VA_ARGS__)))

/* gnaw_buffer of min to max bytes. */
#define gnaw_bytes(name, min, max) GNAW_DRAW_(gnaw_bytes_(GNAW_HERE_, name, min, max))

/* char *, NUL-terminated. `alphabet` lists its bytes, simplest first; NULL is any byte but 0. */
#define gnaw_string(name, min, max, alphabet)                                                      \
  GNAW_DRAW_(gnaw_string_(GNAW_HERE_, name, min, max, alphabet))

/* char *: valid UTF-8 with no NUL. The bounds count code points. */
#define gnaw_text(name, min, max) GNAW_DRAW_(gnaw_text_(GNAW_HERE_, name, min, max))

/* gnaw_buffer: the whole input, byte for byte, so that real files are seeds as they are. It must
 * be the first draw. */
#define gnaw_file(name) GNAW_DRAW_(gnaw_file_(GNAW_HERE_, name))

/* A loop that runs a drawn number of times. break, continue and return work as usual.
 *
 *   GNAW_REPEAT("keys", 0, 100) { set_add(set, gnaw_int("key", 0, 999)); } */
#define GNAW_REPEAT(name, min, max)                                                                \
  GNAW_COUNTING_ GNAW_REPEAT_(GNAW_UNIQUE_(gnaw_loop_), GNAW_HERE_, name, min, max) GNAW_COUNTED_

/* Makes one value, such as a struct or a tree node, of the draws from here to the end of the block.
 *
 *   { GNAW_GROUP("point"); p.x = gnaw_int("x", 0, 9); p.y = gnaw_int("y", 0, 9); } */
#define GNAW_GROUP(name) GNAW_SCOPED_(uint64_t, gnaw_span_cleanup_) = gnaw_group_(GNAW_HERE_, name)

/* ---- More values --------------------------------------------------------------------------- */

/* Integers of the type named. A bound that the type cannot hold is a usage error. */
#define gnaw_int8(name, min, max) GNAW_SIGNED_DRAW_(int8_t, name, min, max)
#define gnaw_int16(name, min, max) GNAW_SIGNED_DRAW_(int16_t, name, min, max)
#define gnaw_int32(name, min, max) GNAW_SIGNED_DRAW_(int32_t, name, min, max)
#define gnaw_int64(name, min, max) gnaw_int(name, min, max)
#define gnaw_uint8(name, min, max) GNAW_UNSIGNED_DRAW_(uint8_t, name, min, max)
#define gnaw_uint16(name, min, max) GNAW_UNSIGNED_DRAW_(uint16_t, name, min, max)
#define gnaw_uint32(name, min, max) GNAW_UNSIGNED_DRAW_(uint32_t, name, min, max)
#define gnaw_uint64(name, min, max) gnaw_uint(name, min, max)
#define gnaw_size(name, min, max) GNAW_UNSIGNED_DRAW_(size_t, name, min, max)

/* float, as gnaw_double and gnaw_any_double. */
#define gnaw_float(name, min, max) GNAW_DRAW_(gnaw_float_(GNAW_HERE_, name, min, max))
#define gnaw_any_float(name) GNAW_DRAW_(gnaw_any_float_(GNAW_HERE_, name))

/* char *: UTF-8 that matches the whole of an extended regular expression.
 *
 *   char *version = gnaw_regex("version", "v\\d{1,3}(\\.\\d{1,3}){2}(-[a-z]+)?"); */
#define gnaw_regex(name, pattern) GNAW_DRAW_(gnaw_regex_(GNAW_HERE_, name, pattern))

/* const gnaw_grammar *: a grammar from ABNF (RFC 5234 and 7405), or from ANTLR 4 (a combined
 * grammar, or a lexer and a parser one after the other). It stays valid until the process ends.
 * A repeated call with the same text is cheap. */
typedef struct gnaw_grammar gnaw_grammar;
#define gnaw_parse_abnf(text) gnaw_parse_abnf_(GNAW_HERE_, text)
#define gnaw_parse_antlr(text) gnaw_parse_antlr_(GNAW_HERE_, text)

/* const gnaw_grammar *: a copy of `grammar` in which `rule` matches exactly the strings that
 * get_text(0, context), get_text(1, context) and so on return before the first NULL. */
typedef const char *gnaw_rule_callback(size_t index, void *context);
#define gnaw_override_rule(grammar, rule, get_text, context)                                       \
  gnaw_override_rule_(GNAW_HERE_, grammar, rule, get_text, context)

/* char *: a sentence that `start_rule` derives.
 *
 *   char *sum = gnaw_draw_from_grammar("sum", gnaw_parse_abnf("s = DIGIT / s \"+\" s"), "s"); */
#define gnaw_draw_from_grammar(name, grammar, start_rule)                                          \
  GNAW_DRAW_(gnaw_draw_from_grammar_(GNAW_HERE_, name, grammar, start_rule))

/* char *: 1 to max bytes, none of them NUL, that are not well-formed UTF-8. */
#define gnaw_bad_utf8(name, max) GNAW_DRAW_(gnaw_bad_utf8_(GNAW_HERE_, name, max))

/* A near miss: a copy that is truncated, extended, or has one character changed or two swapped. It
 * always differs from the original. The types are those of gnaw_bytes, gnaw_string and gnaw_text.
 *
 *   GNAW_CHECK(!verify(hash, gnaw_near_string("guess", password, NULL))); */
#define gnaw_near_bytes(name, data, size) GNAW_DRAW_(gnaw_near_bytes_(GNAW_HERE_, name, data, size))
#define gnaw_near_string(name, string, alphabet)                                                   \
  GNAW_DRAW_(gnaw_near_string_(GNAW_HERE_, name, string, alphabet))
#define gnaw_near_text(name, text) GNAW_DRAW_(gnaw_near_text_(GNAW_HERE_, name, text))

/* ---- More choices -------------------------------------------------------------------------- */

/* size_t: GNAW_CHOICE with weights. They steer the search, and never change what a case means.
 *
 *   switch (GNAW_WEIGHTED("action", {"read", 9}, {"write", 1})) { ... } */
#define GNAW_WEIGHTED(name, ...) GNAW_DRAW_(GNAW_WEIGHTED_(name, __VA_ARGS__))

/* One of up to 256 constants of a type, which a case names as they are written here.
 *
 *   int whence = GNAW_ENUM("whence", int, SEEK_SET, SEEK_CUR, SEEK_END); */
#define GNAW_ENUM(name, type, ...) GNAW_DRAW_(GNAW_ENUM_(name, type, #__VA_ARGS__, __VA_ARGS__))

/* uint64_t: the bitwise OR of any subset of up to 256 constants, which a case names as they are
 * written here. The empty subset is the simplest.
 *
 *   int flags = (int)GNAW_DRAW_FLAGS("flags", O_CREAT, O_EXCL, O_TRUNC); */
#define GNAW_DRAW_FLAGS(name, ...) GNAW_DRAW_(GNAW_DRAW_FLAGS_(name, #__VA_ARGS__, __VA_ARGS__))

/* size_t: an index below `count`, or 0 if `count` is 0. With gnaw_pick, a case holds the string at
 * that index of a list that is made at run time. */
#define gnaw_index(name, count) GNAW_DRAW_(gnaw_index_(GNAW_HERE_, name, count))
#define gnaw_pick(name, labels, count) GNAW_DRAW_(gnaw_pick_(GNAW_HERE_, name, labels, count))

/* A block that runs once or, more simply, not at all. `break` leaves the block.
 *
 *   GNAW_OPTIONAL("proxy") { config.proxy = gnaw_string("host", 1, 20, NULL); } */
#define GNAW_OPTIONAL(name) GNAW_REPEAT(name, 0, 1)

typedef struct gnaw_indices {
  size_t *items;
  size_t count;
} gnaw_indices;

/* gnaw_indices: min to max of the indices below `count`, ascending; or all of them, in any order.
 */
#define gnaw_subset(name, count, min, max)                                                         \
  GNAW_DRAW_(gnaw_subset_(GNAW_HERE_, name, count, min, max))
#define gnaw_permutation(name, count) GNAW_DRAW_(gnaw_permutation_(GNAW_HERE_, name, count))

/* bool: whether to recurse. True decrements the size_t at `budget`, and is never drawn when that
 * is 0. Share the budget to bound the size, or pass it down by value to bound the depth.
 *
 *   struct tree *tree(size_t *budget) {
 *     GNAW_GROUP("tree");
 *     if (!gnaw_recurse("branch", budget)) return NULL;
 *     struct tree *left = tree(budget);
 *     return join(left, tree(budget));
 *   } */
#define gnaw_recurse(name, budget) GNAW_DRAW_(gnaw_recurse_(GNAW_HERE_, name, budget))

/* A loop over the bytes, split into non-empty chunks. It declares the gnaw_buffer `chunk`, which is
 * a separate allocation in each iteration. The draws of an iteration belong to its chunk.
 *
 *   GNAW_CHUNKS("writes", chunk, text, strlen(text)) {
 *     stream_write(stream, chunk.data, chunk.size);
 *     if (gnaw_bool("flush")) stream_flush(stream);
 *   } */
#define GNAW_CHUNKS(name, chunk, data, size)                                                       \
  GNAW_COUNTING_ GNAW_CHUNKS_(GNAW_UNIQUE_(gnaw_rest_), name, chunk, data, size)                   \
  GNAW_COUNTED_

/* ---- State machines ------------------------------------------------------------------------ */

typedef struct gnaw_action {
  const char *name;
  void (*run)(void *state);        /* draws its arguments, acts, and compares with the model */
  bool (*when)(const void *state); /* the precondition, which draws nothing; NULL is always */
  unsigned weight;                 /* steers the search only; 0 counts as 1 */
} gnaw_action;

/* Runs min to max steps, each one action of the array `actions` whose precondition holds, and stops
 * early if none does. `invariant(state)`, unless NULL, runs first and after each step. A passing
 * run names the actions that never ran. A saved step whose precondition fails is stale.
 *
 *   static const gnaw_action actions[] = {{"push", push, NULL, 2}, {"pop", pop, has_items, 1}};
 *   GNAW_STEPS("steps", 0, 50, actions, sizes_agree, &state); */
#define GNAW_STEPS(name, min, max, actions, invariant, state)                                      \
  gnaw_assert_steps_(GNAW_HERE_, name, min, max, actions, sizeof(actions) / sizeof *(actions),     \
                     invariant, state)

/* Ends the current action of GNAW_STEPS, and continues with the next step. It does not return.
 *
 *   if (gnaw_pool_pick_if("file", &state->files, is_writable) == NULL) gnaw_skip_step(); */
#define gnaw_skip_step() gnaw_skip_step_(GNAW_HERE_)

/* The objects that earlier steps made. A zeroed pool is empty, and lasts for one case. A case gives
 * each object an ID, which it keeps when other steps are deleted.
 *
 *   gnaw_pool_add("file", &state->files, open_file());    in one action
 *   close_file(gnaw_pool_take("file", &state->files));    in another */
typedef struct gnaw_pool {
  void **items; /* read-only */
  size_t count;
  struct gnaw_pool_ids_ *ids_;
  uint64_t case_;
} gnaw_pool;

#define gnaw_pool_add(name, pool, object) gnaw_pool_add_(GNAW_HERE_, name, pool, object)

/* void *: one of the objects, or NULL if there are none. gnaw_pool_take also removes it. */
#define gnaw_pool_pick(name, pool) GNAW_DRAW_(gnaw_pool_pick_(GNAW_HERE_, name, pool))
#define gnaw_pool_take(name, pool) GNAW_DRAW_(gnaw_pool_take_(GNAW_HERE_, name, pool))

/* void *: one of the objects for which `bool predicate(const void *object)` is true, or NULL if
 * there are none. The predicate draws nothing. */
#define gnaw_pool_pick_if(name, pool, predicate)                                                   \
  GNAW_DRAW_(gnaw_assert_pool_pick_if_(GNAW_HERE_, name, pool, predicate))

/* Removes every object. Later objects get new IDs. */
void gnaw_pool_clear(gnaw_pool *pool);

/* ---- Threads ------------------------------------------------------------------------------- */

/* These need the library gnaw-threads, and code that is compiled with its flags. */

typedef struct gnaw_thread_options {
  unsigned max_preemptions; /* in one run; 0 is 16, or 4 with --exhaustive */
  bool ignore_races;        /* plain accesses are scheduling points, and may race */
} gnaw_thread_options;

/* Runs `void function(void *)`, and every thread that it creates, one thread at a time under a
 * drawn schedule. A deadlock, a livelock or a data race fails the case. `options` is a pointer. */
#define gnaw_run_threads(name, function, argument)                                                 \
  gnaw_assert_run_threads_(GNAW_HERE_, name, function, argument, NULL)
#define gnaw_run_threads_with(name, function, argument, ...)                                       \
  gnaw_assert_run_threads_(GNAW_HERE_, name, function, argument, __VA_ARGS__)

typedef struct gnaw_operation {
  const char *name;
  int64_t (*draw)(void); /* draws the argument; NULL if there is none */
  int64_t (*run)(void *state, int64_t argument);
  int64_t (*model)(void *model, int64_t argument);
} gnaw_operation;

/* Calls drawn operations of the array `operations` on `state` from several threads, and fails
 * unless some order of the calls gives the same results on a copy of the object at `model`. The
 * settings .thread_count (2), .max_calls (6, for each thread) and .ignore_races may follow.
 *
 *   GNAW_CHECK_LINEARIZABLE(operations, stack, &model, .thread_count = 3); */
#define GNAW_CHECK_LINEARIZABLE(operations, state, ...)                                            \
  GNAW_LINEARIZABLE_(operations, state, __VA_ARGS__, , , , )

/* ---- Time ---------------------------------------------------------------------------------- */

/* A time is an int64_t: the seconds from 1970-01-01T00:00:00 on its own clock, in the years 1 to
 * 9999. gnaw_time_of reads "2025-03-30", or that with "T02:30", "T02:30:00" or "T02:30:00Z". */
int64_t gnaw_time_of(const char *text);

typedef struct gnaw_calendar {
  int year, month, day; /* January is 1 */
  int hour, minute, second;
} gnaw_calendar;
static inline gnaw_calendar gnaw_calendar_of(int64_t seconds);

/* A case shows these times in ISO 8601, and they shrink toward 1970. The search favors UTC offset
 * transitions, leap days, the ends of months and years, 2038 and the years before 1970.
 *
 * An instant is in UTC and a date is a midnight. A local time is a wall-clock time in `zone`, so it
 * may be one that the zone skips or repeats. A NULL zone is any zone.
 *
 *   const char *zone = GNAW_ZONE("zone", "Asia/Kolkata", "Europe/Amsterdam");
 *   int64_t min = gnaw_time_of("2025-01-01"), max = gnaw_time_of("2026-01-01");
 *   gnaw_calendar fields = gnaw_calendar_of(gnaw_local_time("start", zone, min, max)); */
#define gnaw_instant(name, min, max) GNAW_DRAW_(gnaw_instant_(GNAW_HERE_, name, min, max))
#define gnaw_date(name, min, max) GNAW_DRAW_(gnaw_date_(GNAW_HERE_, name, min, max))
#define gnaw_local_time(name, zone, min, max)                                                      \
  GNAW_DRAW_(gnaw_local_time_(GNAW_HERE_, name, zone, min, max))

/* const char *: one of the zones listed, or any in the system's tzdata; UTC is its simplest. */
#define GNAW_ZONE(name, ...) GNAW_DRAW_(gnaw_zone_(GNAW_HERE_, name, GNAW_LABELS_(__VA_ARGS__)))
#define gnaw_any_zone(name) GNAW_DRAW_(gnaw_any_zone_(GNAW_HERE_, name))

/* Makes `zone` the process's time zone, for localtime and mktime, until the case ends. */
#define gnaw_use_zone(zone) gnaw_use_zone_(GNAW_HERE_, zone)

/* ---- Faults -------------------------------------------------------------------------------- */

/* bool, mostly false: whether a mock should fail this call.
 *
 *   if (gnaw_fault("disk_full")) return -ENOSPC; */
#define gnaw_fault(name) GNAW_DRAW_(gnaw_fault_(GNAW_HERE_, name))

/* Draws one index n. From here to the end of the block, the nth call of gnaw_should_fail on this
 * thread returns true, and all others false. The search tries every n that the case reaches.
 *
 *   GNAW_FAULT_POINTS("failing_write");                in the property
 *   if (gnaw_should_fail()) return -EIO;               in a mock */
#define GNAW_FAULT_POINTS(name)                                                                    \
  GNAW_SCOPED_(size_t, gnaw_end_fault_scope_) = gnaw_begin_fault_points_(GNAW_HERE_, name)
bool gnaw_should_fail(void);

/* From here to the end of the block, malloc, calloc and realloc may fail on this thread. The report
 * says which call did, and where. Link with -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc. Add a
 * --wrap for strdup, strndup, reallocarray, aligned_alloc or posix_memalign, and they may fail too.
 *
 *   GNAW_FAIL_ALLOCATIONS("failing_allocation");
 *   struct table *table = table_new();
 *   GNAW_CHECK_EQ(table == NULL, gnaw_failed_allocations() > 0); */
#define GNAW_FAIL_ALLOCATIONS(name)                                                                \
  GNAW_SCOPED_(size_t, gnaw_end_fault_scope_) = gnaw_begin_allocation_faults_(GNAW_HERE_, name)

/* The number of allocations that have failed in this case. */
size_t gnaw_failed_allocations(void);

/* ---- Memory and cleanup ------------------------------------------------------------------- */

/* Zeroed memory that lasts until the case ends. */
void *gnaw_alloc(size_t size) __attribute__((malloc, returns_nonnull));

/* Calls function(pointer) when the case ends, last first. `pointer` may not be into the stack. */
#define GNAW_DEFER(function, pointer)                                                              \
  (0 ? (void)(function)(pointer)                                                                   \
     : gnaw_defer_(GNAW_HERE_, (void (*)(void))(function), (const void *)(pointer)))

/* ---- Checks -------------------------------------------------------------------------------- */

/* Discards the case unless the condition holds. */
#define GNAW_ASSUME(...) ((__VA_ARGS__) ? (void)0 : gnaw_discard_(GNAW_HERE_, #__VA_ARGS__))

/* Fail the case, from any thread. */
#define GNAW_CHECK(...)                                                                            \
  (GNAW_RECORD_CHECK_(#__VA_ARGS__),                                                               \
   (__VA_ARGS__) ? (void)0 : gnaw_assert_failed_(GNAW_HERE_, #__VA_ARGS__))
#define GNAW_FAIL(...) gnaw_assert_message_(GNAW_HERE_, NULL, __VA_ARGS__)

/* Evaluate a, then b, once each, and print both on failure. Numbers compare by value whatever
 * their types, NaN equals NaN, and strings compare by content. Other pointers compare by address,
 * and other types do not compile. */
#define GNAW_CHECK_EQ(a, b) GNAW_COMPARE_(a, GNAW_EQUAL_, b, #a " == " #b)
#define GNAW_CHECK_NE(a, b) GNAW_COMPARE_(a, GNAW_NOT_EQUAL_, b, #a " != " #b)
#define GNAW_CHECK_LT(a, b) GNAW_COMPARE_(a, GNAW_LESS_, b, #a " < " #b)
#define GNAW_CHECK_LE(a, b) GNAW_COMPARE_(a, GNAW_LESS_EQUAL_, b, #a " <= " #b)
#define GNAW_CHECK_GT(a, b) GNAW_COMPARE_(a, GNAW_GREATER_, b, #a " > " #b)
#define GNAW_CHECK_GE(a, b) GNAW_COMPARE_(a, GNAW_GREATER_EQUAL_, b, #a " >= " #b)

/* Numbers that differ by at most `tolerance`, or `relative_tolerance` times the larger magnitude.
 */
#define GNAW_CHECK_NEAR(a, b, tolerance)                                                           \
  GNAW_CHECK_TOLERANCE_(a, b, tolerance, false, #a " is within " #tolerance " of " #b)
#define GNAW_CHECK_CLOSE(a, b, relative_tolerance)                                                 \
  GNAW_CHECK_TOLERANCE_(a, b, relative_tolerance, true,                                            \
                        #a " is within a share " #relative_tolerance " of " #b)

/* Equal sizes and bytes, and well-formed UTF-8. A failure gives the first offset that is wrong. */
#define GNAW_CHECK_MEM(a, a_size, b, b_size)                                                       \
  GNAW_CHECK_MEM_(a, a_size, b, b_size, #a " has the bytes of " #b)
#define GNAW_CHECK_UTF8(data, size) GNAW_CHECK_UTF8_(data, size, #data " is UTF-8")

/* In a property with .expect_witness = true: this case is the example sought if the condition
 * holds. It is shrunk and printed. */
#define GNAW_WITNESS(...) ((__VA_ARGS__) ? gnaw_witness_(GNAW_HERE_, #__VA_ARGS__) : (void)0)

/* ---- Reports and distributions ------------------------------------------------------------- */

/* Adds a line to the report, beside its step. Nothing is formatted unless the case is being
 * reported; gnaw_reporting() tells, for arguments that are costly to compute. */
void gnaw_note(const char *format, ...) __attribute__((format(printf, 1, 2)));
bool gnaw_reporting(void);

/* Counts the case under a label. A passing run prints the histogram. */
void gnaw_label(const char *label);

/* Counts the case under `label` if `condition` holds, and ends the test program with exit 3 when
 * fewer than `percent` of the cases do.
 *
 *   GNAW_COVER("non-empty", 50, count > 0); */
#define GNAW_COVER(label, percent, condition) gnaw_cover_(GNAW_HERE_, label, percent, condition)

/* ---- Recording calls for a reproducer ------------------------------------------------------ */

/* Runs `statement`, and gives its value if it is an expression. --reproducer writes the recorded
 * statements in place of the property, with a literal for each of the 1 to 6 values that follow:
 * numbers, strings, and the objects of the next two macros. The values have no side effects.
 *
 *   struct map *map = GNAW_RECORD_NEW("map", map_new(capacity), capacity);
 *   GNAW_RECORD(map_put(map, key, value), map, key, value);
 *   GNAW_RECORD(GNAW_CHECK_EQ(map_get(map, key), value), map, key, value); */
#define GNAW_RECORD(statement, ...)                                                                \
  __extension__({                                                                                  \
    GNAW_BEGIN_STATEMENT_("", #statement, #__VA_ARGS__, __VA_ARGS__)                               \
    statement;                                                                                     \
  })

/* The same for an expression that gives a pointer, which becomes a variable of the reproducer. */
#define GNAW_RECORD_NEW(name, expression, ...)                                                     \
  __extension__({                                                                                  \
    GNAW_BEGIN_STATEMENT_(name, #expression, #__VA_ARGS__, __VA_ARGS__)                            \
    __typeof__(expression) gnaw_object_ = (expression);                                            \
    if (gnaw_is_recorded_) GNAW_RECORD_OPERAND_(gnaw_record_object_, gnaw_object_)                 \
    gnaw_object_;                                                                                  \
  })

/* Makes a variable of the reproducer that points to a copy of the bytes, and stands for `data`. */
#define GNAW_RECORD_BYTES(name, data, size)                                                        \
  (gnaw_reporting() ? gnaw_record_bytes_(name, data, size) : (void)0)

/* ---- Steering the search ------------------------------------------------------------------- */

/* Keeps the cases with the highest score under this name, and searches near them. */
void gnaw_maximize(const char *name, double score);

/* Keeps a case that reaches a value not seen before under this name. */
void gnaw_state(const char *name, uint64_t value);

/* ---- The rules of `gnaw scan` -------------------------------------------------------------- */

/* f(f(x)) equals f(x), and decode(encode(x)) equals x, for numbers and strings. x is evaluated
 * once. The functions may edit their argument in place or return a static buffer. */
#define GNAW_CHECK_IDEMPOTENT(f, x)                                                                \
  GNAW_CHECK_PRESERVED_(f, , f(x), GNAW_STRING_(f(f(x))) " == " GNAW_STRING_(f(x)))
#define GNAW_CHECK_ROUND_TRIP(encode, decode, x)                                                   \
  GNAW_CHECK_PRESERVED_(decode, encode, x, GNAW_STRING_(decode(encode(x))) " == " GNAW_STRING_(x))

/* The number is not NaN; the text does not contain the word "nan", as printf writes it. */
#define GNAW_CHECK_NOT_NAN(number) GNAW_CHECK_NOT_NAN_(number)
#define GNAW_CHECK_NO_NAN_IN(text)                                                                 \
  (GNAW_RECORD_CHECK_(#text " has no NaN"), gnaw_assert_no_nan_in_(GNAW_HERE_, text))

/* Given how -x and x were formatted: they differ, unless they were rounded to zero. */
#define GNAW_CHECK_KEEPS_SIGN(negative, positive) GNAW_CHECK_KEEPS_SIGN_(negative, positive)

/* Runs a block several times, and fails unless it gives the same answers each time. Draw before
 * the block, not in it.
 *
 *   GNAW_SAME_ANSWER(GNAW_EVERY_ZONE) { gnaw_answer_text(format_date(when)); } */
#define GNAW_SAME_ANSWER(variation) GNAW_SAME_ANSWER_(variation)
enum gnaw_surroundings {
  GNAW_EVERY_TIME,  /* twice, with different fill patterns on the stack and in each gnaw_output */
  GNAW_EVERY_ZONE,  /* in six time zones; needs no tzdata */
  GNAW_EVERY_LOCALE /* with a decimal point and a decimal comma; needs no installed locale */
};
void gnaw_answer(const void *data, size_t size);
void gnaw_answer_number(long double number);
void gnaw_answer_text(const char *text); /* may be NULL */

/* An output buffer for such a block, and an answer that ignores its unwritten bytes. */
void *gnaw_output(size_t size) __attribute__((malloc, returns_nonnull));
void gnaw_answer_written(const void *output, size_t size);

#ifdef __cplusplus
}
#endif

#include "gnaw_macros.h"

#include "gnaw_checks.h"

#endif
