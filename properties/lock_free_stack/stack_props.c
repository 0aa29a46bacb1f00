#include "stack.h"

#include <gnaw.h>

struct model {
  int64_t values[STACK_CAPACITY];
  size_t count;
};

static int64_t draw_value(void) { return gnaw_int("value", 1, 9); }

static int64_t run_push(void *stack, int64_t value) { return push_value(stack, (int)value); }

static int64_t run_pop(void *stack, int64_t unused) {
  (void)unused;
  return pop_value(stack);
}

static int64_t model_push(void *state, int64_t value) {
  struct model *model = state;
  model->values[model->count++] = value;
  return true;
}

static int64_t model_pop(void *state, int64_t unused) {
  (void)unused;
  struct model *model = state;
  return model->count > 0 ? model->values[--model->count] : 0;
}

GNAW_PROPERTY(stack_is_linearizable) {
  static const gnaw_operation operations[] = {{"push", draw_value, run_push, model_push},
                                              {"pop", NULL, run_pop, model_pop}};
  struct stack stack;
  init_stack(&stack);
  struct model model = {{0}, 0};
  GNAW_CHECK_LINEARIZABLE(operations, &stack, &model);
}
