#include "selected.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const struct workload *selected;

static const char *get_input_type(const struct workload *w) {
  return w->ops_hold ? "ops" : w->ints_hold ? "ints" : w->text_holds ? "text" : "tree";
}

/* With no such workload, lists each one's name and input type. */
__attribute__((constructor)) static void select_workload(void) {
  const char *name = getenv("WORKLOAD");
  for (size_t i = 0; name && i < workload_count; i++)
    if (strcmp(workloads[i].name, name) == 0) selected = &workloads[i];
  if (selected) return;
  for (size_t i = 0; i < workload_count; i++)
    printf("%s %s\n", workloads[i].name, get_input_type(&workloads[i]));
  exit(2);
}
