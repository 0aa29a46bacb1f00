/* The implementation of the property and draw macros of gnaw.h. Include that file, not this one. */
#ifndef GNAW_MACROS_H
#define GNAW_MACROS_H

#ifdef __cplusplus
extern "C" {
#endif

#define GNAW_STRING_(text) #text
#define GNAW_EXPANDED_STRING_(text) GNAW_STRING_(text)
#define GNAW_JOIN_(a, b) a##b
#define GNAW_EXPANDED_JOIN_(a, b) GNAW_JOIN_(a, b)
#define GNAW_HERE_ __FILE__ ":" GNAW_EXPANDED_STRING_(__LINE__)

#ifdef __cplusplus
#define GNAW_CAST_(type, value) static_cast<type>(value)
#define GNAW_LANGUAGE_ "c++"
#else
#define GNAW_CAST_(type, value) ((type)(value))
#define GNAW_LANGUAGE_ "c"
#endif

#ifdef __clang__
#define GNAW_DRAW_(call) (call)
#define GNAW_INLINE_ static inline __attribute__((always_inline, nodebug, unused))
#else
/* GCC and clang evaluate arguments in opposite orders. Two of these stores in one call trigger
 * -Wsequence-point, which names the variable. */
extern __thread char gnaw_one_draw_per_statement_;
#define GNAW_DRAW_(call) (gnaw_one_draw_per_statement_ = 0, call)
#define GNAW_INLINE_ static inline __attribute__((always_inline, artificial, unused))
#endif

#define GNAW_UNIQUE_(prefix) GNAW_EXPANDED_JOIN_(prefix, __COUNTER__)
/* From version 22, clang -Wpedantic warns about __COUNTER__. */
#if defined __clang__ && __clang_major__ >= 22
#define GNAW_COUNTING_                                                                             \
  _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc2y-extensions\"")
#define GNAW_COUNTED_ _Pragma("clang diagnostic pop")
#else
#define GNAW_COUNTING_
#define GNAW_COUNTED_
#endif

/* --reproducer copies the source files that use gnaw. Each leaves its language and path in this
 * section. */
#if !defined GNAW_IS_LIBRARY && !defined GNAW_PARTS
#if defined __clang__ && __clang_major__ >= 13
__attribute__((retain))
#endif
__attribute__((used, section("gnaw_sources"))) static char gnaw_source_path_[] =
    GNAW_LANGUAGE_ ":" __BASE_FILE__;
#endif

struct gnaw_property_ {
  const char *name, *location;
  void (*body)(void);
  struct gnaw_settings settings;
  struct gnaw_property_ *next;
};
void gnaw_register_(struct gnaw_property_ *property, const char *location, const char *name,
                    void (*body)(void));

/* Settings become assignments, because C++ restricts designated initializers. */
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define GNAW_SET_(setting) (void)(gnaw_self_.settings setting);
#define GNAW_PROPERTY_(name, a, b, c, d, e, f, g, h, ...)                                          \
  static void gnaw_property_##name(void);                                                          \
  __attribute__((constructor)) static void gnaw_register_##name(void) {                            \
    static struct gnaw_property_ gnaw_self_;                                                       \
    GNAW_SET_(a)                                                                                   \
    GNAW_SET_(b)                                                                                   \
    GNAW_SET_(c)                                                                                   \
    GNAW_SET_(d)                                                                                   \
    GNAW_SET_(e)                                                                                   \
    GNAW_SET_(f)                                                                                   \
    GNAW_SET_(g)                                                                                   \
    GNAW_SET_(h) gnaw_register_(&gnaw_self_, GNAW_HERE_, #name, gnaw_property_##name);             \
  }                                                                                                \
  static void gnaw_property_##name(void)

struct gnaw_linearizable_options_ {
  size_t thread_count, max_calls;
  bool ignore_races;
};
void gnaw_assert_run_threads_(const char *location, const char *name, void (*function)(void *),
                              void *argument, const gnaw_thread_options *options);
void gnaw_assert_linearizable_(const char *location, const gnaw_operation *operations,
                               size_t operation_count, void *state, const void *model,
                               size_t model_size, const struct gnaw_linearizable_options_ *options);
#define GNAW_LINEARIZABLE_(operations, state, model, a, b, c, ...)                                 \
  do {                                                                                             \
    struct gnaw_linearizable_options_ gnaw_options_ = {0, 0, false};                               \
    (void)(gnaw_options_ a);                                                                       \
    (void)(gnaw_options_ b);                                                                       \
    (void)(gnaw_options_ c);                                                                       \
    gnaw_assert_linearizable_(GNAW_HERE_, operations, sizeof(operations) / sizeof *(operations),   \
                              state, model, sizeof *(model), &gnaw_options_);                      \
  } while (0)

#define GNAW_SCOPED_(type, cleanup_function)                                                       \
  GNAW_COUNTING_ __attribute__((cleanup(cleanup_function), unused)) const type GNAW_UNIQUE_(       \
      gnaw_scope_) GNAW_COUNTED_
#define GNAW_REPEAT_(token, location, name, min, max)                                              \
  for (uint64_t token                                                                              \
       __attribute__((cleanup(gnaw_span_cleanup_))) = gnaw_repeat_(location, name, min, max),      \
       GNAW_JOIN_(token, _index) = 0;                                                              \
       gnaw_next_iteration_(token, GNAW_JOIN_(token, _index)); GNAW_JOIN_(token, _index)++)
/* NOLINTEND(bugprone-macro-parentheses) */

struct gnaw_case_ {
  const char *location, *text;
  struct gnaw_case_ *next;
};
void gnaw_embed_(struct gnaw_case_ *embedded);
#define GNAW_CASE_(function, text)                                                                 \
  __attribute__((constructor)) static void function(void) {                                        \
    static struct gnaw_case_ gnaw_self_ = {GNAW_HERE_, __extension__(text), NULL};                 \
    gnaw_embed_(&gnaw_self_);                                                                      \
  }

struct gnaw_labels_ {
  const char *const *text;
  size_t count;
};
#define GNAW_LABELS_(...)                                                                          \
  __extension__({                                                                                  \
    static const char *const gnaw_texts_[] = {__VA_ARGS__};                                        \
    static const struct gnaw_labels_ gnaw_list_ = {gnaw_texts_,                                    \
                                                   sizeof gnaw_texts_ / sizeof *gnaw_texts_};      \
    &gnaw_list_;                                                                                   \
  })

bool gnaw_bool_(const char *location, const char *name);
int64_t gnaw_int_(const char *location, const char *name, int64_t min, int64_t max);
uint64_t gnaw_uint_(const char *location, const char *name, uint64_t min, uint64_t max);
double gnaw_double_(const char *location, const char *name, double min, double max);
double gnaw_any_double_(const char *location, const char *name);
size_t gnaw_choice_(const char *location, const char *name, const struct gnaw_labels_ *labels);
gnaw_buffer gnaw_bytes_(const char *location, const char *name, size_t min, size_t max);
char *gnaw_string_(const char *location, const char *name, size_t min, size_t max,
                   const char *alphabet);
char *gnaw_text_(const char *location, const char *name, size_t min, size_t max);
gnaw_buffer gnaw_file_(const char *location, const char *name);

int64_t gnaw_sized_int_(const char *location, const char *name, int64_t min, int64_t max,
                        size_t size);
uint64_t gnaw_sized_uint_(const char *location, const char *name, uint64_t min, uint64_t max,
                          size_t size);
#define GNAW_SIGNED_DRAW_(type, name, min, max)                                                    \
  GNAW_DRAW_(GNAW_CAST_(type, gnaw_sized_int_(GNAW_HERE_, name, min, max, sizeof(type))))
#define GNAW_UNSIGNED_DRAW_(type, name, min, max)                                                  \
  GNAW_DRAW_(GNAW_CAST_(type, gnaw_sized_uint_(GNAW_HERE_, name, min, max, sizeof(type))))
float gnaw_float_(const char *location, const char *name, float min, float max);
float gnaw_any_float_(const char *location, const char *name);
char *gnaw_regex_(const char *location, const char *name, const char *pattern);
const gnaw_grammar *gnaw_parse_abnf_(const char *location, const char *text);
const gnaw_grammar *gnaw_parse_antlr_(const char *location, const char *text);
const gnaw_grammar *gnaw_override_rule_(const char *location, const gnaw_grammar *grammar,
                                        const char *rule, gnaw_rule_callback *get_text,
                                        void *context);
char *gnaw_draw_from_grammar_(const char *location, const char *name, const gnaw_grammar *grammar,
                              const char *start_rule);
char *gnaw_bad_utf8_(const char *location, const char *name, size_t max);
gnaw_buffer gnaw_near_bytes_(const char *location, const char *name, const void *data, size_t size);
char *gnaw_near_string_(const char *location, const char *name, const char *string,
                        const char *alphabet);
char *gnaw_near_text_(const char *location, const char *name, const char *text);

struct gnaw_weighted_label_ {
  const char *label;
  int weight;
};
size_t gnaw_weighted_(const char *location, const char *name,
                      const struct gnaw_weighted_label_ *options, size_t count);
#define GNAW_WEIGHTED_(name, ...)                                                                  \
  __extension__({                                                                                  \
    const struct gnaw_weighted_label_ gnaw_options_[] = {__VA_ARGS__};                             \
    gnaw_weighted_(GNAW_HERE_, name, gnaw_options_, sizeof gnaw_options_ / sizeof *gnaw_options_); \
  })

/* The first call splits the stringified arguments in `list` into `labels`. */
size_t gnaw_enum_(const char *location, const char *name, char *list, const char **labels,
                  size_t count);
#define GNAW_ENUM_(name, type, list, ...)                                                          \
  __extension__({                                                                                  \
    static __typeof__(type) gnaw_values_[] = {__VA_ARGS__};                                        \
    static char gnaw_list_[] = list;                                                               \
    static const char *gnaw_texts_[sizeof gnaw_values_ / sizeof(type)];                            \
    gnaw_values_[gnaw_enum_(GNAW_HERE_, name, gnaw_list_, gnaw_texts_,                             \
                            sizeof gnaw_texts_ / sizeof *gnaw_texts_)];                            \
  })

uint64_t gnaw_draw_flags_(const char *location, const char *name, char *list, const char **labels,
                          const uint64_t *values, size_t count);
/* An int constant would be a narrowing conversion in a braced list of uint64_t in C++. */
#ifdef __cplusplus
extern "C++" {
struct gnaw_flag_ {
  uint64_t value;
  template <class T> constexpr gnaw_flag_(T flag) : value(static_cast<uint64_t>(flag)) {}
};
}
#define GNAW_FLAG_VALUES_(flags) &(flags)[0].value
#else
typedef uint64_t gnaw_flag_;
#define GNAW_FLAG_VALUES_(flags) flags
#endif
#define GNAW_DRAW_FLAGS_(name, list, ...)                                                          \
  __extension__({                                                                                  \
    const gnaw_flag_ gnaw_values_[] = {__VA_ARGS__};                                               \
    static char gnaw_list_[] = list;                                                               \
    static const char *gnaw_texts_[sizeof gnaw_values_ / sizeof *gnaw_values_];                    \
    gnaw_draw_flags_(GNAW_HERE_, name, gnaw_list_, gnaw_texts_, GNAW_FLAG_VALUES_(gnaw_values_),   \
                     sizeof gnaw_texts_ / sizeof *gnaw_texts_);                                    \
  })

size_t gnaw_index_(const char *location, const char *name, size_t count);
size_t gnaw_pick_(const char *location, const char *name, const char *const *labels, size_t count);
gnaw_indices gnaw_subset_(const char *location, const char *name, size_t count, size_t min,
                          size_t max);
gnaw_indices gnaw_permutation_(const char *location, const char *name, size_t count);
bool gnaw_recurse_(const char *location, const char *name, size_t *budget);

/* `rest` holds the bytes that are not yet in a chunk. */
gnaw_buffer *gnaw_chunks_(const char *location, const char *name, const void *data, size_t size);
bool gnaw_next_chunk_(gnaw_buffer *rest, gnaw_buffer *chunk);
void gnaw_chunks_cleanup_(gnaw_buffer *const *rest);
/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define GNAW_CHUNKS_(rest, name, chunk, data, size)                                                \
  for (gnaw_buffer * rest __attribute__((cleanup(gnaw_chunks_cleanup_))) =                         \
           gnaw_chunks_(GNAW_HERE_, name, data, size),                                             \
                          chunk = {NULL, 0};                                                       \
       gnaw_next_chunk_(rest, &chunk);)
/* NOLINTEND(bugprone-macro-parentheses) */

void gnaw_assert_steps_(const char *location, const char *name, size_t min, size_t max,
                        const gnaw_action *actions, size_t count, void (*invariant)(void *state),
                        void *state);
__attribute__((noreturn)) void gnaw_skip_step_(const char *location);
void gnaw_pool_add_(const char *location, const char *name, gnaw_pool *pool, void *object);
void *gnaw_pool_pick_(const char *location, const char *name, const gnaw_pool *pool);
void *gnaw_assert_pool_pick_if_(const char *location, const char *name, const gnaw_pool *pool,
                                bool (*predicate)(const void *object));
void *gnaw_pool_take_(const char *location, const char *name, gnaw_pool *pool);

/* The result is initialized in the user's code, so that MSan sees the write. */
void gnaw_fill_calendar_(int64_t seconds, gnaw_calendar *calendar);
GNAW_INLINE_ gnaw_calendar gnaw_calendar_of(int64_t seconds) {
  gnaw_calendar calendar = {0, 0, 0, 0, 0, 0};
  gnaw_fill_calendar_(seconds, &calendar);
  return calendar;
}
int64_t gnaw_instant_(const char *location, const char *name, int64_t min, int64_t max);
int64_t gnaw_date_(const char *location, const char *name, int64_t min, int64_t max);
int64_t gnaw_local_time_(const char *location, const char *name, const char *zone, int64_t min,
                         int64_t max);
const char *gnaw_zone_(const char *location, const char *name, const struct gnaw_labels_ *zones);
const char *gnaw_any_zone_(const char *location, const char *name);
void gnaw_use_zone_(const char *location, const char *zone);

bool gnaw_fault_(const char *location, const char *name);
/* Both return the number of enclosing fault scopes, which gnaw_end_fault_scope_ restores. */
size_t gnaw_begin_fault_points_(const char *location, const char *name);
size_t gnaw_begin_allocation_faults_(const char *location, const char *name);
void gnaw_end_fault_scope_(const size_t *scope_count);

uint64_t gnaw_group_(const char *location, const char *name);
uint64_t gnaw_repeat_(const char *location, const char *name, size_t min, size_t max);
bool gnaw_next_iteration_(uint64_t token, uint64_t iteration);
void gnaw_span_end_(uint64_t token);
GNAW_INLINE_ void gnaw_span_cleanup_(const uint64_t *token) { gnaw_span_end_(*token); }

void gnaw_defer_(const char *location, void (*function)(void), const void *pointer);
void gnaw_cover_(const char *location, const char *label, double percent, bool condition);

#ifdef __cplusplus
}
#endif

#endif
