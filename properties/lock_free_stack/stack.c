#include "stack.h"

enum { INDEX_MASK = 0xff };

static uint32_t make_head(uint32_t old_head, uint32_t index) {
#ifdef STACK_BUG
  /* Without a version, a node that was removed and added again looks unchanged: the ABA problem. */
  return (old_head & ~(uint32_t)INDEX_MASK) + index;
#else
  return (old_head | INDEX_MASK) + 1 + index;
#endif
}

static void add_node(struct stack *stack, _Atomic uint32_t *head, uint32_t index) {
  uint32_t old_head = *head;
  do stack->nodes[index].next = old_head & INDEX_MASK;
  while (!atomic_compare_exchange_strong(head, &old_head, make_head(old_head, index)));
}

static uint32_t remove_node(struct stack *stack, _Atomic uint32_t *head) {
  uint32_t old_head = *head;
  while (old_head & INDEX_MASK) {
    uint32_t next = stack->nodes[old_head & INDEX_MASK].next;
    if (atomic_compare_exchange_strong(head, &old_head, make_head(old_head, next))) break;
  }
  return old_head & INDEX_MASK;
}

void init_stack(struct stack *stack) {
  stack->used_head = 0;
  stack->free_head = STACK_CAPACITY;
  for (uint32_t i = 1; i <= STACK_CAPACITY; i++) {
    stack->nodes[i].next = i - 1;
    stack->nodes[i].value = 0;
  }
}

bool push_value(struct stack *stack, int value) {
  uint32_t index = remove_node(stack, &stack->free_head);
  if (index == 0) return false;
  stack->nodes[index].value = value;
  add_node(stack, &stack->used_head, index);
  return true;
}

int pop_value(struct stack *stack) {
  uint32_t index = remove_node(stack, &stack->used_head);
  if (index == 0) return 0;
  int value = stack->nodes[index].value;
  add_node(stack, &stack->free_head, index);
  return value;
}
