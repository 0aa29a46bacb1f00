/* Replaces the alternatives of a rule by a list of texts. */
#ifndef GNAW_GENERATORS_GRAMMAR_OVERRIDES_H
#define GNAW_GENERATORS_GRAMMAR_OVERRIDES_H

#include "generators/grammar/sentence_parser.h"
#include "generators/grammar/source.h"

/* `override` is a GNAW_SOURCE_OVERRIDE. A rule that derives characters is replaced if `tokenizer`
 * is nullptr, and a parser rule of ANTLR otherwise. May set the error. */
void gnaw_apply_override(struct gnaw_cfg *cfg, const struct gnaw_grammar *override,
                         struct gnaw_sentence_parser *tokenizer);

#endif
