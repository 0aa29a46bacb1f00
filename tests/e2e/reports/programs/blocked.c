/* Each property has one branch that its search cannot pass, for a different reason. A comment with
 * the property's name marks that line. */
#include <gnaw.h>

#include <stdlib.h>
#include <string.h>

static volatile int sink;

#define STEP                                                                                       \
  if (sink == __COUNTER__ + 1) sink += 3;
#define DEFINE_CODE(name, steps)                                                                   \
  __attribute__((noinline)) void name(void);                                                       \
  void name(void) { steps }

DEFINE_CODE(run_small_code, STEP)
DEFINE_CODE(run_code, STEP STEP STEP STEP STEP STEP)
DEFINE_CODE(run_uncalled_code, STEP STEP STEP STEP)

GNAW_PROPERTY(narrow_value) {
  int64_t unrelated = gnaw_int("unrelated", 0, 9), size = gnaw_int("size", 0, 100);
  if (unrelated == 77) run_small_code();
  if (size * 3 == 3000) run_code(); /* narrow_value */
  GNAW_CHECK_LT(size, 101);
}

GNAW_PROPERTY(short_string) {
  gnaw_buffer data = gnaw_bytes("data", 0, 20);
  if (data.size > 64) run_code(); /* short_string */
}

GNAW_PROPERTY(few_steps) {
  GNAW_REPEAT("steps", 0, 5) sink++;
  int count = sink;
  sink = 0;
  if (count > 8) run_code(); /* few_steps */
}

GNAW_PROPERTY(small_alphabet) {
  const char *text = gnaw_string("text", 1, 4, "abc");
  if (text[0] == '%') run_code(); /* small_alphabet */
  GNAW_CHECK_NE(text, "");
}

GNAW_PROPERTY(checksum) {
  gnaw_buffer data = gnaw_bytes("data", 8, 8);
  uint64_t hash = 5;
  for (size_t i = 0; i < data.size; i++)
    hash = (hash ^ hash >> 29 ^ data.data[i]) * 0x9e3779b97f4a7c15;
  if (hash == 0x1234567812345678) run_code(); /* checksum */
}

/* It has no comparison that a hook could trace. */
__attribute__((noinline)) int compare_words(const char *text, const char *word);
int compare_words(const char *text, const char *word) {
  int difference = 0;
  for (size_t i = 0; i < 9; i++) difference |= text[i] ^ word[i];
  return difference;
}

GNAW_PROPERTY(keyword) {
  char text[16] = "";
  gnaw_buffer data = gnaw_bytes("data", 0, 12);
  memcpy(text, data.data, data.size);
  if (!compare_words(text, "<!ENTITY\"")) run_code(); /* keyword */
}

static volatile unsigned options = 1;

GNAW_PROPERTY(fixed_option) {
  gnaw_int("x", 0, 9);
  if (options == 4) run_code(); /* fixed_option */
}

GNAW_PROPERTY(missing_case) {
  switch (gnaw_int("opcode", 0, 5)) { /* missing_case */
  case 0: sink = 40; break;
  case 1: sink += 50; break;
  case 2: sink ^= 70; break;
  case 3: sink -= 90; break;
  case 4: sink |= 64; break;
  case 5: sink &= 96; break;
  case 7: run_code(); break;
  default: break;
  }
}
