/* Reads ANTLR 4: a combined grammar, or several grammars one after the other. */
#ifndef GNAW_GENERATORS_GRAMMAR_ANTLR_H
#define GNAW_GENERATORS_GRAMMAR_ANTLR_H

#include "generators/grammar/cfg.h"

/* Adds the rules of `cfg->text`. May set the error. */
void gnaw_read_antlr(struct gnaw_cfg *cfg);

#endif
