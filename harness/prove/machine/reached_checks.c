#include "prove/machine/reached_checks.h"

#include "checks/check_sites.h"
#include "prove/machine/path.h"

/* By the object_id of a gnaw_check_site_. */
static bool *get_reached_flags(void) {
  static bool *flags;
  if (!flags) flags = gnaw_allocate(program.globals.count, sizeof *flags);
  return flags;
}

static void record_check(const struct builtin_call *call) {
  cancel_any_speculation();
  const object_id site = call->arguments[0].object;
  if (site < program.globals.count) get_reached_flags()[site] = true;
}

const struct builtin check_builtins[] = {{"gnaw_record_check_", record_check}, {}};

void list_unreached_checks(const char *property_name, gnaw_check_list *checks) {
  const char *function = format_text("gnaw_property_%s", property_name);
  for (object_id id = 1; id < program.globals.count; id++) {
    LLVMValueRef global = program.globals.items[id];
    if (get_reached_flags()[id] || g_strcmp0(LLVMGetSection(global), "gnaw_checks") != 0) continue;
    LLVMValueRef site = LLVMGetInitializer(global);
    const struct gnaw_check_report check = {get_literal_text(LLVMGetOperand(site, 0)),
                                            get_literal_text(LLVMGetOperand(site, 2))};
    if (check.location && check.condition && !gnaw_marks_unreachable_code(check.condition) &&
        g_strcmp0(get_literal_text(LLVMGetOperand(site, 1)), function) == 0)
      GNAW_PUSH(checks, check);
  }
}
