/* Properties with planted bugs, and the properties of tests/golden/grammar. */
#include <gnaw.h>
#include <stdlib.h>
#include <string.h>

static const char list_grammar[] = "list = item *(\",\" item)\r\n"
                                   "item = %s\"none\" / 1*DIGIT / \"(\" list \")\" / %xE9\r\n";

static const char script_grammar[] =
    "grammar Script;\n"
    "script : statement+ EOF ;\n"
    "statement : 'set' NAME '=' value ';' | 'drop' NAME ';' | 'begin' statement* 'end' ;\n"
    "value : value '+' value | NAME | NUMBER ;\n"
    "NAME : [a-z]+ ;  NUMBER : [0-9]+ ;\n"
    "COMMENT : '/*' .*? '*/' -> channel(HIDDEN) ;  SPACE : [ \\n]+ -> skip ;\n";

static char *draw_script(void) {
  return gnaw_draw_from_grammar("text", gnaw_parse_antlr(script_grammar), "script");
}

GNAW_PROPERTY(abnf) {
  gnaw_draw_from_grammar("text", gnaw_parse_abnf(list_grammar), "list");
  gnaw_bool("after");
}

GNAW_PROPERTY(antlr) {
  draw_script();
  gnaw_bool("after");
}

GNAW_PROPERTY(nested_list) {
  GNAW_CHECK(!strstr(gnaw_draw_from_grammar("text", gnaw_parse_abnf(list_grammar), "list"), "),"));
}

/* The grammar is on the heap of a worker, which the crash ends. */
GNAW_PROPERTY(crash_with_computed_grammar) {
  char *text = memcpy(gnaw_alloc(sizeof script_grammar), script_grammar, sizeof script_grammar);
  if (strchr(gnaw_draw_from_grammar("text", gnaw_parse_antlr(text), "script"), '+')) abort();
}

GNAW_PROPERTY(compared_number) {
  const char *text = gnaw_draw_from_grammar("text", gnaw_parse_abnf(list_grammar), "list");
  const char *open = strchr(text, '(');
  if (open && strtoul(open + 1, NULL, 10) == 48151623) abort();
}

GNAW_PROPERTY(undefined_rule) {
  gnaw_draw_from_grammar("text", gnaw_parse_abnf("a = \"x\"\nb = a c\n"), "b");
}
