#include "report/explanation.h"

#include <stdlib.h>

static void free_draw_report(struct gnaw_draw_report *draw) {
  for (size_t i = 0; i < draw->bins.count; i++) free(draw->bins.items[i].text);
  void *blocks[] = {draw->name, draw->location, draw->min, draw->max, draw->bins.items};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(blocks); i++) free(blocks[i]);
}

void gnaw_free_branch_report(struct gnaw_branch_report *branch) {
  gnaw_free_string_list(&branch->draws);
  gnaw_free_string_list(&branch->tokens);
  void *blocks[] = {branch->location, branch->function, branch->operands[0], branch->operands[1],
                    branch->advice};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(blocks); i++) free(blocks[i]);
}

void gnaw_free_function_list(gnaw_function_list *functions) {
  for (size_t i = 0; i < functions->count; i++) {
    free(functions->items[i].location);
    free(functions->items[i].function);
  }
  free(functions->items);
}

void gnaw_free_explanation(struct gnaw_explanation *explanation) {
  if (!explanation) return;
  for (size_t i = 0; i < explanation->branches.count; i++)
    gnaw_free_branch_report(&explanation->branches.items[i]);
  for (size_t i = 0; i < explanation->draws.count; i++)
    free_draw_report(&explanation->draws.items[i]);
  for (size_t i = 0; i < explanation->slow_cases.count; i++)
    free(explanation->slow_cases.items[i].text);
  gnaw_free_string_list(&explanation->samples);
  gnaw_free_string_list(&explanation->unreached_labels);
  gnaw_free_string_list(&explanation->limitations);
  void *blocks[] = {explanation->coverage.items, explanation->branches.items,
                    explanation->draws.items, explanation->slow_cases.items, explanation};
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(blocks); i++) free(blocks[i]);
}
