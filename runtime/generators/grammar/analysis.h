/* Checks a grammar, and computes the costs, first sets and flags of its symbols. */
#ifndef GNAW_GENERATORS_GRAMMAR_ANALYSIS_H
#define GNAW_GENERATORS_GRAMMAR_ANALYSIS_H

#include "generators/grammar/cfg.h"

/* EOF has no text, but its cost keeps a shortest derivation from using it where it has a choice. */
constexpr uint64_t GNAW_EOF_COST = 16 * GNAW_COST_UNIT;

/* Sets the error if a rule that `start` or the lexer uses is undefined, is unsupported or does not
 * terminate. No symbol or production may be added afterward. */
bool gnaw_check_rules(struct gnaw_cfg *cfg, uint32_t start);

/* Needs gnaw_check_rules and the shortest text of each token pattern. */
void gnaw_analyze_symbols(struct gnaw_cfg *cfg);

#endif
