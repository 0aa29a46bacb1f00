/* Workloads of all four input types. */
#include "../workload.h"

#include <string.h>

/* A collector frees a cycle of three objects or more that a weak reference still points into. */
static bool weak_cycle(const struct op *ops, size_t count) {
  enum { LINK, ROOT, UNROOT, WEAKEN, COLLECT, OBJECT_COUNT = 24, NONE = OBJECT_COUNT };
  int64_t next[OBJECT_COUNT], weak = NONE;
  bool is_root[OBJECT_COUNT] = {false}, was_root[OBJECT_COUNT] = {false};
  for (size_t i = 0; i < OBJECT_COUNT; i++) next[i] = NONE;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == LINK) next[op->a] = op->b;
    if (op->kind == ROOT) is_root[op->a] = was_root[op->a] = true;
    if (op->kind == UNROOT) is_root[op->a] = false;
    if (op->kind == WEAKEN && is_root[op->a]) weak = op->a;
    if (op->kind != COLLECT || weak == NONE) continue;
    int64_t index = weak, length = 0;
    while (length < OBJECT_COUNT && index != NONE && !is_root[index] && was_root[index]) {
      index = next[index];
      if (++length >= 3 && index == weak && next[weak] != weak && next[next[weak]] != weak)
        return false;
    }
  }
  return true;
}

/* Two timers of different periods fire on one tick, after the wheel has turned twice. */
static bool timer_wheel(const struct op *ops, size_t count) {
  int64_t now = 0, due[MAX_OPS], periods[MAX_OPS];
  size_t size = 0;
  for (const struct op *op = ops; op < ops + count; op++) {
    if (op->kind == 0) periods[size] = op->a, due[size++] = now + op->a;
    if (op->kind == 1 && size > 0) size--;
    if (op->kind != 2) continue;
    now += op->a;
    for (size_t i = 0, fired = size; i < size; i++) {
      if (due[i] != now) continue;
      if (fired < size && periods[fired] != periods[i] && now >> 20 >= 2) return false;
      fired = i;
    }
  }
  return true;
}

/* A loan whose last installment, with interest in floating point, rounds to exactly one cent. */
static bool last_installment(const int64_t *v) {
  if (v[0] < 500000 || v[1] < 12 || v[1] > 60 || v[2] < 100 || v[2] > 2000) return true;
  double owed = (double)v[0] - (double)v[3];
  for (int64_t month = 0; month < v[1]; month++)
    owed += owed * (double)v[2] / 120000 - (double)v[4];
  return v[3] * 5 < v[0] || owed > 1e15 || owed < -1e15 || (int64_t)owed + v[5] % 100 != 1;
}

/* A header in base 64 that decodes to an administrator's name. */
static bool encoded_name(const char *text) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  if (strncmp(text, "Basic ", 6) != 0) return true;
  char name[MAX_TEXT];
  size_t size = 0;
  uint32_t bits = 0, bit_count = 0;
  for (text += 6; *text && *text != '='; text++) {
    const char *digit = strchr(digits, *text);
    if (!digit) return true;
    bits = bits << 6 | (uint32_t)(digit - digits);
    if ((bit_count += 6) >= 8) name[size++] = (char)(bits >> (bit_count -= 8));
  }
  return size < 3 || name[0] != 's' || name[1] != 'u' || name[2] != ':';
}

enum { NUMBER, NAME, LET, LAMBDA, APPLY, PLUS };

static bool uses(const struct node *n, int64_t name) {
  if (n->kind <= NAME) return n->kind == NAME && n->value == name;
  return uses(n->left, name) || uses(n->right, name);
}

static bool binds_over(const struct node *n, const struct node *argument, int64_t parameter) {
  if (n->kind <= NAME) return false;
  if (n->kind == LET && n->left->kind == NAME && n->left->value != parameter &&
      uses(argument, n->left->value) && uses(n->right, parameter) && uses(n->right, n->left->value))
    return true;
  return binds_over(n->left, argument, parameter) || binds_over(n->right, argument, parameter);
}

/* Inlining a function captures a name of its argument. */
static bool name_capture(const struct node *n) {
  if (n->kind <= NAME) return true;
  const struct node *function = n->left;
  if (n->kind == APPLY && function->kind == LAMBDA && function->left->kind == NAME &&
      binds_over(function->right, n->right, function->left->value))
    return false;
  return name_capture(n->left) && name_capture(n->right);
}

const struct workload workloads[] = {
    {"weak_cycle", 5, {{0, 23}, {0, 23}}, .ops_hold = weak_cycle},
    {"timer_wheel", 3, {{1, 1000000}}, .ops_hold = timer_wheel},
    {"last_installment", 0, {{0, 100000000}}, .ints_hold = last_installment},
    {"encoded_name", .text_holds = encoded_name},
    {"name_capture", 6, {{0, UINT32_MAX}}, .tree_holds = name_capture},
};
const size_t workload_count = sizeof workloads / sizeof *workloads;
