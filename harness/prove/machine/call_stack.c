#include "prove/machine/call_stack.h"

#include "prove/machine/objects.h"

/* A native stack of 8 MiB holds this much, even with the redzones of ASan. */
constexpr size_t MAX_CALL_DEPTH = 2000;
constexpr uint64_t MAX_LOCALS_SIZE = 2 << 20;
constexpr size_t MAX_REGISTERS = 4 << 20;

struct call_frame *top_frame;
static struct call_frame frames[MAX_CALL_DEPTH + 1];
static struct value *registers;
static GNAW_VECTOR(object_id) locals;
static uint64_t locals_size, call_count;

struct saved_continuation {
  struct call_frame *frame;
  const struct instruction *next;
  uint64_t serial_number;
};
static GNAW_VECTOR(struct saved_continuation) continuations;

void reset_call_stack(void) {
  if (!registers) registers = gnaw_map_pages(MAX_REGISTERS * sizeof *registers, GNAW_PRIVATE);
  top_frame = frames;
  locals.count = continuations.count = locals_size = 0;
}

void push_frame(const struct function_code *code) {
  struct value *first =
      top_frame->code ? top_frame->registers + top_frame->code->register_count : registers;
  if (top_frame == frames + MAX_CALL_DEPTH ||
      (size_t)(first - registers + code->register_count) > MAX_REGISTERS)
    end_path(PATH_ABANDONED, "calls are nested %td deep", top_frame - frames);
  *++top_frame = (struct call_frame){.code = code,
                                     .next = code->instructions.items,
                                     .registers = first,
                                     .first_local = locals.count,
                                     .serial_number = ++call_count};
}

void pop_frame(void) {
  release_locals(top_frame->first_local);
  top_frame--;
}

object_id allocate_local(uint64_t size, uint64_t alignment) {
  if (size > MAX_LOCALS_SIZE - locals_size)
    end_path(PATH_ABANDONED, "local variables take more than 2 MiB");
  const object_id object = allocate_object(OBJECT_STACK, size, alignment);
  locals_size += size;
  return GNAW_PUSH(&locals, object);
}

size_t count_locals(void) { return locals.count; }

void release_locals(size_t remaining_count) {
  for (; locals.count > remaining_count; locals.count--) {
    release_object(locals.items[locals.count - 1]);
    locals_size -= get_object(locals.items[locals.count - 1])->size;
  }
}

uint64_t save_continuation(void) {
  cancel_any_speculation();
  GNAW_PUSH(&continuations,
            (struct saved_continuation){top_frame, top_frame->next, top_frame->serial_number});
  return continuations.count;
}

void resume_continuation(uint64_t token) {
  cancel_any_speculation();
  const struct saved_continuation *saved =
      token - 1 < continuations.count ? &continuations.items[token - 1] : nullptr;
  if (!saved || saved->frame > top_frame || saved->frame->serial_number != saved->serial_number)
    end_path(PATH_FAILED, "longjmp to a function that has returned");
  while (top_frame > saved->frame) pop_frame();
  top_frame->next = saved->next;
}
