/* State machines, and the edits to them that a saved case must survive or refuse. */
#include <gnaw.h>

/* Popping an empty stack fails, but only straight after a 7 was popped. */
struct stack {
  int64_t items[20], last;
  size_t count;
};

static void push(void *state) {
  struct stack *stack = state;
  stack->items[stack->count++] = gnaw_int("value", 0, 9);
  gnaw_note("ran push");
}

static void pop(void *state) {
  struct stack *stack = state;
  gnaw_note("ran pop");
  GNAW_CHECK(stack->count > 0 || stack->last != 7);
  if (stack->count > 0) stack->last = stack->items[--stack->count];
}

static void clear(void *state) { *(struct stack *)state = (struct stack){.count = 0}; }
static bool has_items(const void *state) { return ((const struct stack *)state)->count > 0; }
static bool is_overfull(const void *state) { return ((const struct stack *)state)->count > 20; }

GNAW_PROPERTY(stack) {
  static const gnaw_action actions[] = {
#ifdef NEW_ACTION
      {"reset", clear},
#endif
      {"push", push},
#ifdef NEW_PRECONDITION
      {"pop", pop, has_items},
#else
      {"pop", pop},
#endif
      {"clear", clear, has_items},
  };
  GNAW_STEPS("steps", 0, 20, actions, NULL, &(struct stack){.count = 0});
}

GNAW_PROPERTY(dead_action, .cases = 300) {
  static const gnaw_action actions[] = {
      {"push", push}, {"spill", clear, is_overfull}, {"pop", pop, has_items}};
  GNAW_STEPS("steps", 0, 20, actions, NULL, &(struct stack){.count = 0});
}

static void check_count(void *state) { GNAW_CHECK_LT(((struct stack *)state)->count, 2); }

/* Most of the table cannot run at first, and nothing in it can at the end. */
GNAW_PROPERTY(guarded) {
  static const gnaw_action actions[] = {
      {"pop", pop, has_items}, {"clear", clear, has_items}, {"push", push}};
  GNAW_STEPS("steps", 0, 20, actions, check_count, &(struct stack){.count = 0});
}

GNAW_PROPERTY(stuck, .cases = 20) {
  static const gnaw_action actions[] = {{"pop", pop, has_items}};
  GNAW_STEPS("steps", 3, 20, actions, NULL, &(struct stack){.count = 0});
}

GNAW_PROPERTY(three_steps) {
  static const gnaw_action actions[] = {{"push", push}, {"pop", pop, has_items}, {"clear", clear}};
  GNAW_STEPS("steps", 0, 3, actions, NULL, &(struct stack){.count = 0});
}

/* Closing a file fails if it is the second of two open ones to have been written to. */
struct files {
  gnaw_pool open;
  int writes;
};

struct file {
  int64_t mode;
  int write_order;
};

static void open_file(void *state) {
  struct file *file = gnaw_alloc(sizeof *file);
  file->mode = gnaw_int("mode", 0, 9);
  gnaw_pool_add("file", &((struct files *)state)->open, file);
}

static void write_file(void *state) {
  struct files *files = state;
  struct file *file = gnaw_pool_pick("file", &files->open);
  if (!file->write_order) file->write_order = ++files->writes;
}

static void close_file(void *state) {
  struct files *files = state;
  const struct file *file = gnaw_pool_take("file", &files->open);
  gnaw_note("closed the file of mode %d", (int)file->mode);
  GNAW_CHECK(file->write_order < 2 || file->mode != 5);
  if (file->write_order) files->writes = 0;
}

static bool has_files(const void *state) { return ((const struct files *)state)->open.count > 0; }

static const gnaw_action file_actions[] = {
    {"open", open_file}, {"write", write_file, has_files}, {"close", close_file, has_files}};

GNAW_PROPERTY(files) {
  GNAW_STEPS("steps", 0, 40, file_actions, NULL, &(struct files){.writes = 0});
}

GNAW_PROPERTY(two_file_steps) {
  GNAW_STEPS("steps", 2, 2, file_actions, NULL, &(struct files){.writes = 0});
}

static void count_common(void *state) { ((int *)state)[0]++; }
static void count_rare(void *state) { ((int *)state)[1]++; }

GNAW_PROPERTY(weights_steer, .cases = 500) {
  static const gnaw_action actions[] = {{"rare", count_rare, NULL, 1},
                                        {"common", count_common, NULL, 20}};
  int counts[2] = {0};
  GNAW_STEPS("steps", 30, 30, actions, NULL, counts);
  GNAW_COVER("mostly common", 70, counts[0] > 3 * counts[1]);
}

static bool is_odd_mode(const void *file) { return ((const struct file *)file)->mode % 2; }

static void lock_file(void *state) {
  const struct file *file = gnaw_pool_pick_if("file", &((struct files *)state)->open, is_odd_mode);
  if (!file) gnaw_skip_step();
  GNAW_CHECK(is_odd_mode(file));
  GNAW_CHECK(((struct files *)state)->writes == 0 || file->mode != 5);
}

static void close_all_files(void *state) {
  struct files *files = state;
  files->writes += files->open.count > 0;
  gnaw_pool_clear(&files->open);
  GNAW_CHECK_EQ(gnaw_pool_pick("file", &files->open), NULL);
}

/* Locking a file of mode 5 fails once an open file has been closed. */
GNAW_PROPERTY(lock_after_clear) {
  static const gnaw_action actions[] = {
      {"open", open_file}, {"lock", lock_file}, {"close_all", close_all_files}};
  GNAW_STEPS("steps", 0, 40, actions, NULL, &(struct files){.writes = 0});
}

GNAW_PROPERTY(always_skipped, .cases = 300) {
  static const gnaw_action actions[] = {{"lock", lock_file}, {"close_all", close_all_files}};
  GNAW_STEPS("steps", 5, 9, actions, NULL, &(struct files){.writes = 0});
}
