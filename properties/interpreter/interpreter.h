/* An interpreter for a small language with block scope; interpreter_props.c has its grammar. */
#ifndef INTERPRETER_H
#define INTERPRETER_H

#include <stdbool.h>

/* Stores the value of the program's last expression in `result`. Returns false for a syntax error,
 * an undefined variable, more than 64 variables, or nesting deeper than 64. */
bool run_program(const char *source, unsigned *result);

#endif
