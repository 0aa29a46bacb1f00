#include "tool/scan/infer/filter.h"

#include "tool/c_model/analysis/libc_functions.h"
#include "tool/support/error.h"

#include <fnmatch.h>

static bool matches_any_glob(string_list patterns, const char *name) {
  FOR_EACH(pattern, patterns) {
    if (fnmatch(*pattern, name, 0) == 0) return true;
  }
  return false;
}

/* Names are evidence only if the function calls code that has no source. */
static const char *get_io_reason(const struct scan_function *function) {
  if (function->body && function->effects & EFFECT_IO)
    return format_text("it may touch files, processes or the network (it uses %s)",
                       function->body->io_function);
  bool takes_path = false;
  FOR_EACH(parameter, function->parameters) takes_path |= has_usage(parameter, USAGE_OPENED);
  if (function->effects & EFFECT_READS_FILE && !takes_path)
    return "it may touch files, processes or the network (it uses fopen)";
  if (!(function->effects & EFFECT_UNKNOWN)) return nullptr;
  bool may_perform_io =
      suggests_io(function->name) ||
      contains_word(function->name, "save load run system send listen remove rename");
  FOR_EACH(parameter, function->parameters) may_perform_io |= suggests_io(parameter->name);
  return may_perform_io ? "its names suggest files, processes or the network" : nullptr;
}

static const char *get_unsafe_reason(const struct scan_function *function) {
  const bool has_no_parameters = !function->parameters.count;
  if (strstr(function->declaration, "oreturn") ||
      contains_word(function->name, "die fatal panic abort exit"))
    return "it is meant to end the process";
  if (has_no_parameters &&
      contains_word(function->name, "cleanup shutdown deinit fini terminate destroy free"))
    return "it shuts the library down";
  if (*function->name == '_' || function->name[strlen(function->name) - 1] == '_' ||
      strstr(function->name, "__") ||
      contains_word(function->name, "internal impl private unchecked unsafe"))
    return "its name says that it is internal, or trusts its caller";
  return get_io_reason(function);
}

static bool is_free_function(const struct scan_function *function) {
  const struct scan_parameter *only =
      function->parameters.count == 1 ? function->parameters.items : nullptr;
  return only && only->type->kind == TYPE_POINTER && !only->type->typedef_name &&
         is_byte_type(only->type->target) &&
         (only->usage.flags & USAGE_FREED || contains_word(function->name, "*free"));
}

void filter_functions(struct scan_library *library, const struct scan_filter *filter) {
  FOR_EACH(pattern, filter->included) {
    struct scan_function *named = find_function(library, *pattern);
    if (named) named->is_requested = true;
    bool is_used = false;
    FOR_EACH(function, library->functions) is_used |= fnmatch(*pattern, (*function)->name, 0) == 0;
    if (!is_used) raise_error("--only=%s matches no function of the headers", *pattern);
  }
  FOR_EACH(each, library->functions) {
    struct scan_function *function = *each;
    function->is_selected =
        !filter->included.count || matches_any_glob(filter->included, function->name);
    if (matches_any_glob(filter->excluded, function->name))
      exclude_function(function, "--exclude names it");
    if (!function->body && !library->project.links_libraries)
      skip_function(function, "no source defines it");
    const char *reason = function->is_requested ? nullptr : get_unsafe_reason(function);
    if (reason) skip_function(function, reason);
    if (function->skip_reason) continue;
    if (is_free_function(function)) {
      if (!library->free_function || function->parameters.items->type->target->kind == TYPE_VOID)
        library->free_function = function->name;
      skip_function(function, "it frees what other functions return");
    }
    if (!function->parameters.count && function->result.type->kind <= TYPE_ENUM &&
        !library->setup && contains_word(function->name, "init initiali* setup startup"))
      library->setup = function;
  }
}
