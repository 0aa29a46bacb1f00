/* A lock-free stack of positive integers, with a fixed pool of nodes. */
#ifndef STACK_H
#define STACK_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

enum { STACK_CAPACITY = 32 };

/* The head of a list holds a node's index, or 0, in its low 8 bits, and a version above them. */
struct stack {
  _Atomic uint32_t used_head, free_head;
  struct {
    _Atomic uint32_t next;
    int value;
  } nodes[STACK_CAPACITY + 1];
};

void init_stack(struct stack *stack);
/* Returns false if the stack is full. */
bool push_value(struct stack *stack, int value);
/* Returns 0 if the stack is empty. */
int pop_value(struct stack *stack);

#endif
