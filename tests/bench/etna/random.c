/* Pure random search. As in QuickCheck, keys lie within a size that cycles from 0 to 99. */
#include "../report_bug.h"

#include <stdint.h>
#include <string.h>

static uint64_t state, size;

static uint32_t draw_below(uint64_t limit) {
  state = state * 6364136223846793005U + 1442695040888963407U;
  return (uint32_t)((state >> 32) * limit >> 32);
}

#define DRAW_BOOL(name) (draw_below(2) == 1)
#define DRAW_KEY(name) ((int32_t)draw_below(2 * size + 1) - (int32_t)size)
#define GROUP(name)
#include "inputs.h"

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++)
    if (strncmp(argv[i], "-seed=", 6) == 0) state = strtoull(argv[i] + 6, NULL, 10);
  for (;; size = (size + 1) % 100) {
    const struct input input = draw_input();
    if (is_valid(input.tree) && is_valid(input.other) && !property_holds(&input)) report_bug();
  }
}
