#include "interpreter.h"

#include <gnaw.h>
#include <stdio.h>
#include <string.h>

static const char grammar[] = "block  = *(%s\"let \" name \"=\" sum \";\") sum\n"
                              "sum    = term / sum \"+\" term\n"
                              "term   = number / name / \"{\" block \"}\"\n"
                              "name   = 1*%x61-7A\n"
                              "number = 1*3DIGIT\n";

/* A block leaves no trace outside itself, so evaluating one first does not change a variable. */
GNAW_PROPERTY(blocks_do_not_change_outer_variables) {
  const char *block = gnaw_draw_from_grammar("block", gnaw_parse_abnf(grammar), "block");
  size_t capacity = strlen(block) + 64;
  char *program = gnaw_alloc(capacity);
  snprintf(program, capacity, "let x=7;let unused={%s};x", block);
  unsigned result;
  if (!run_program(program, &result)) return;
  gnaw_label("every variable is defined");
  GNAW_CHECK_EQ(result, 7);
}
