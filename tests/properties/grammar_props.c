/* Both readers refuse any text or compile it, and a compiled grammar agrees with itself. */
#include "generators/grammar/sentence_mutator.h"

#include <gnaw.h>
#include <stdlib.h>
#include <string.h>

static const char abnf_notation[] =
    "rules   = \"a = \" choice LF \"b = \" choice LF *(name (\" = \" / \" =/ \") choice CRLF)\n"
    "choice  = series *(\" / \" series)\n"
    "series  = [count] element *(SP [count] element)\n"
    "count   = [%x30-33] (\"*\" / \"#\") [%x33-34] / %x30-33\n"
    "element = name / \"(\" choice \")\" / \"[\" choice \"]\" / [\"%s\"] DQUOTE *%x78-7A DQUOTE\n"
    "        / \"%x\" HEXDIG [\"-\" 2*3HEXDIG / \".\" 2HEXDIG] / \"<b>\"\n"
    "name    = \"a\" / \"b\" / \"DIGIT\"\n";

static const char antlr_notation[] =
    "rules   = %s\"a:\" choice %s\";b:\" choice %s\";X:\" token %s\"Y:\" token %s\"mode M;Z:\" "
    "token\n"
    "choice  = *element *(\"|\" *element)\n"
    "element = ([\"~\"] (%x58-5A / literal) / %x61-62 / \".\" / %s\"EOF\" / \"(\" choice \")\") "
    "suffix\n"
    "token   = 1*part [\"->\" command] \";\"\n"
    "part    = (literal / [\"~\"] %s\"[x-z ]\" / \".\" / %x58-5A / \"(\" *part \"|\" *part \")\") "
    "suffix\n"
    "command = %s\"skip\" / %s\"more\" / %s\"pushMode(M)\" / %s\"popMode\" / %s\"type(X)\"\n"
    "literal = \"'\" 1*2(%x78-7A / SP) \"'\"\n"
    "suffix  = [(\"*\" / \"+\" / \"?\") [\"?\"]] SP\n";

/* Unlike a stored source, this one ends with the case. */
static const struct gnaw_grammar *make_source(enum gnaw_source_kind kind,
                                              const struct gnaw_grammar *base, const char *text) {
  size_t size = strlen(text) + 1;
  struct gnaw_grammar *source = gnaw_alloc(sizeof *source + size);
  *source = (struct gnaw_grammar){.base = base, .size = (uint32_t)size, .kind = kind};
  memcpy(source->text, text, size);
  return source;
}

static struct gnaw_slice copy_sentence(struct gnaw_slice text) {
  return (struct gnaw_slice){memcpy(gnaw_alloc(text.size + 1), text.data, text.size), text.size};
}

static void check_grammar_text(enum gnaw_source_kind kind, const char *text) {
  struct gnaw_sentence_set *language = gnaw_create_language(
      make_source(GNAW_SOURCE_START_RULE, make_source(kind, nullptr, text), "a"));
  GNAW_DEFER(gnaw_free_language, language);
  if (language->cfg.error) return;
  gnaw_label("compiles");
  gnaw_buffer bytes = gnaw_bytes("bytes", 0, 20);
  struct gnaw_slice sentence =
      copy_sentence(gnaw_normalize_sentence(language, (struct gnaw_slice){bytes.data, bytes.size}));
  GNAW_CHECK(gnaw_check_sentence(language, sentence, GNAW_MAX_PARSE_STEPS));
  struct gnaw_random random = {gnaw_uint("seed", 0, UINT64_MAX)};
  if (!gnaw_sample_sentence(language, &random, 100)) return;
  sentence = copy_sentence(gnaw_get_buffer_slice(&language->last_sentence));
  GNAW_CHECK(gnaw_check_sentence(language, sentence, GNAW_MAX_PARSE_STEPS));
  if (kind == GNAW_SOURCE_ABNF) GNAW_CHECK_GE(sentence.size, language->shortest_sentence.size);
  struct gnaw_string_mutation mutation = {.text = sentence, .must_shorten = gnaw_bool("shorten")};
  if (gnaw_mutate_sentence(language, &random, &mutation, 100) && mutation.must_shorten)
    GNAW_CHECK_LT(language->last_sentence.size, sentence.size);
}

/* A grammar in `notation`, perhaps with a few bytes overwritten. */
static const char *draw_grammar_text(const char *notation) {
  char *text = gnaw_draw_from_grammar("grammar", gnaw_parse_abnf(notation), "rules");
  size_t size = strlen(text);
  GNAW_REPEAT("edits", 0, 2) {
    size_t offset = gnaw_index("offset", size);
    text[offset] = (char)gnaw_uint8("byte", 0, 255);
  }
  return text;
}

GNAW_PROPERTY(abnf_grammars_accept_their_sentences) {
  check_grammar_text(GNAW_SOURCE_ABNF, draw_grammar_text(abnf_notation));
}

GNAW_PROPERTY(antlr_grammars_accept_their_sentences) {
  check_grammar_text(GNAW_SOURCE_ANTLR, draw_grammar_text(antlr_notation));
}

GNAW_PROPERTY(readers_survive_any_text) {
  enum gnaw_source_kind kind =
      GNAW_ENUM("kind", enum gnaw_source_kind, GNAW_SOURCE_ABNF, GNAW_SOURCE_ANTLR);
  check_grammar_text(kind, gnaw_string("text", 0, 300, nullptr));
}
