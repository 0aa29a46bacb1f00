/* Reads ABNF: RFC 5234, the strings of RFC 7405, and the lists of RFC 9110. */
#ifndef GNAW_GENERATORS_GRAMMAR_ABNF_H
#define GNAW_GENERATORS_GRAMMAR_ABNF_H

#include "generators/grammar/cfg.h"

/* Adds the rules of `cfg->text`, and the core rules that it does not define. May set the error. */
void gnaw_read_abnf(struct gnaw_cfg *cfg);

#endif
