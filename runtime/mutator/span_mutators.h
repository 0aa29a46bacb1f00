/* Mutators that add, remove and replace list elements and subtrees. */
#ifndef GNAW_MUTATOR_SPAN_MUTATORS_H
#define GNAW_MUTATOR_SPAN_MUTATORS_H

#include "mutator/mutation.h"

gnaw_mutator gnaw_generate_input, gnaw_insert_elements, gnaw_insert_variants, gnaw_append_element,
    gnaw_delete_element_run, gnaw_repeat_elements, gnaw_loop_elements, gnaw_replace_span,
    gnaw_copy_span, gnaw_splice_spans, gnaw_wrap_span, gnaw_trim_case;

#endif
