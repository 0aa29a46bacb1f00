// The four input types as a libFuzzer target on FuzzedDataProvider.
#include "../report_bug.h"
#include "selected.h"

#include <fuzzer/FuzzedDataProvider.h>

static int64_t consume(FuzzedDataProvider &input, range bounds) {
  return input.ConsumeIntegralInRange(bounds.min, bounds.max);
}

static bool ops_hold(FuzzedDataProvider &input) {
  op ops[MAX_OPS];
  size_t count = 0;
  while (input.remaining_bytes() > 0 && count < MAX_OPS)
    ops[count++] = {input.ConsumeIntegralInRange(0, selected->kinds - 1),
                    consume(input, selected->bounds[0]), consume(input, selected->bounds[1]),
                    consume(input, selected->bounds[2])};
  return selected->ops_hold(ops, count);
}

static bool ints_hold(FuzzedDataProvider &input) {
  int64_t values[INT_COUNT];
  for (int64_t &value : values) value = consume(input, selected->bounds[0]);
  return selected->ints_hold(values);
}

// Printable bytes stand for themselves, so libFuzzer's table of compared strings applies.
static bool text_holds(FuzzedDataProvider &input) {
  char text[MAX_TEXT + 1];
  size_t size = input.ConsumeData(text, MAX_TEXT);
  for (size_t i = 0; i < size; i++)
    text[i] = static_cast<char>(' ' + static_cast<uint8_t>(text[i] - ' ') % 95);
  text[size] = 0;
  return selected->text_holds(text);
}

static const node *consume_node(FuzzedDataProvider &input, node *&next_node, int depth) {
  node *result = next_node++;
  *result = {input.ConsumeIntegralInRange(0, depth < MAX_TREE_DEPTH ? selected->kinds - 1 : 1)};
  if (result->kind <= 1) {
    result->value = consume(input, selected->bounds[0]);
  } else {
    result->left = consume_node(input, next_node, depth + 1);
    result->right = consume_node(input, next_node, depth + 1);
  }
  return result;
}

static bool tree_holds(FuzzedDataProvider &input) {
  static node nodes[MAX_TREE_NODES];
  node *next_node = nodes;
  return selected->tree_holds(consume_node(input, next_node, 0));
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  FuzzedDataProvider input(data, size);
  bool holds = selected->ops_hold     ? ops_hold(input)
               : selected->ints_hold  ? ints_hold(input)
               : selected->text_holds ? text_holds(input)
                                      : tree_holds(input);
#ifndef NEVER_FAILS
  if (!holds) report_bug();
#endif
  return 0;
}
