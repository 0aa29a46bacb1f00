#include "tool/scan/plan/failing_case.h"

#include "case_format/parse.h"
#include "commands/reproducer/value_table.h"

static void read_choice(struct failing_case *failing, const struct test_spec *spec,
                        const char *name, const char *text) {
  const string_list sequence = failing->sequence;
  if (g_str_equal(name, ALLOCATION_DRAW) && !g_str_equal(text, "0"))
    failing->faulty_step = sequence.count ? sequence.items[sequence.count - 1] : "";
  const struct test_spec *step = spec->machine ? find_step(spec->machine, text) : nullptr;
  const bool is_in_sequence = step && g_str_equal(name, STEP_DRAW);
  if (is_in_sequence) GNAW_PUSH(&failing->sequence, step->name);
  if (is_in_sequence || (step && g_str_equal(name, PROVIDER_DRAW)))
    GNAW_PUSH(&failing->chosen_steps, step->name);
}

struct failing_case parse_failing_case(const struct test_spec *spec, const char *text) {
  /* Of several cases that fail only together, the last has the failing call. */
  const char *last_header = g_strrstr(text, "\n# gnaw case ");
  if (last_header) text = last_header + 1;
  struct failing_case failing = {.text = text};
  struct gnaw_case parsed = {};
  struct gnaw_case_reader reader = gnaw_make_case_reader(make_slice(text));
  if (!gnaw_parse_case(&reader, &parsed)) failing.error = g_strdup(parsed.error);
  for (uint32_t i = 1; !failing.error && i < parsed.nodes.count; i++) {
    const struct gnaw_node *node = &parsed.nodes.items[i];
    if (node->type >= GNAW_NODE_WORD)
      read_choice(&failing, spec, parsed.strings.data + node->name,
                  parsed.strings.data + node->text);
  }
  struct gnaw_byte_buffer table = {};
  if (!failing.error) gnaw_print_case_values(&table, &parsed);
  failing.value_table = gnaw_get_buffer_text(&table);
  gnaw_free_case(&parsed);
  return failing;
}
