#include "cli/engine_flags.h"

#include <stdlib.h>
#include <string.h>

const char *gnaw_match_engine_flag(const char *argument, const char *name) {
  size_t length = strlen(name);
  bool matches =
      argument[0] == '-' && strncmp(argument + 1, name, length) == 0 && argument[length + 1] == '=';
  return matches ? argument + length + 2 : nullptr;
}

const char *gnaw_find_engine_flag(const struct gnaw_string_list *flags, const char *name) {
  const char *value = nullptr;
  for (size_t i = flags->count; i-- > 0 && !value;)
    value = gnaw_match_engine_flag(flags->items[i], name);
  return value;
}

int64_t gnaw_get_engine_number(const struct gnaw_string_list *flags, const char *name,
                               int64_t default_value) {
  const char *value = gnaw_find_engine_flag(flags, name);
  return value ? strtoll(value, nullptr, 10) : default_value;
}

/* Returns the value if the flag's name is one of `names`, which each end with a space. */
static const char *match_any_flag(const char *argument, const char *names) {
  size_t length = strcspn(argument + 1, "=");
  for (const char *name = names; *name && argument[length + 1]; name = strchr(name, ' ') + 1)
    if (strncmp(name, argument + 1, length) == 0 && name[length] == ' ')
      return argument + length + 2;
  return nullptr;
}

/* The names are those of FuzzerFlags.def. */
enum gnaw_engine_flag_role gnaw_classify_engine_flag(const char *argument) {
  static const char search_flags[] =
      "max_len len_control seed_inputs keep_seed cross_over cross_over_uniform_dist mutate_depth "
      "reduce_depth shuffle prefer_small use_counters use_memmem use_value_profile use_cmp shrink "
      "reduce_inputs reload only_ascii focus_function purge_allocator_interval entropic "
      "entropic_feature_frequency_threshold entropic_number_of_rarest_features "
      "entropic_scale_per_exec_time data_flow_trace create_missing_dirs ignore_remaining_args "
      "close_fd_mask verbosity ";
  /* A supervised run behaves as if each were 0. */
  static const char unsupervised_flags[] =
      "help merge set_cover_merge merge_control_file minimize_crash cleanse_crash jobs workers "
      "stop_file artifact_prefix exact_artifact_path error_exitcode timeout_exitcode exit_on_item "
      "exit_on_src_pos features_dir mutation_graph_file print_pcs print_funcs print_final_stats "
      "print_corpus_stats print_coverage print_full_coverage dump_coverage report_slow_units "
      "trace_malloc analyze_dict collect_data_flow fork_corpus_groups ignore_timeouts ignore_ooms "
      "ignore_crashes ";
  /* And as if each of these were 1. */
  static const char signal_flags[] =
      "handle_segv handle_bus handle_abrt handle_ill handle_fpe handle_int "
      "handle_term handle_xfsz handle_trap handle_usr1 handle_usr2 ";
  const char *value;
  if (match_any_flag(argument, search_flags) || strcmp(argument, "--") == 0)
    return GNAW_FLAG_OF_SEARCH;
  if (match_any_flag(argument, "malloc_limit_mb detect_leaks ")) return GNAW_FLAG_OF_FAILURE;
  if ((value = match_any_flag(argument, unsupervised_flags)))
    return strcmp(value, "0") == 0 && !strstr(argument, "exitcode") ? GNAW_FLAG_OF_SEARCH
                                                                    : GNAW_FLAG_UNSUPERVISED_ONLY;
  if ((value = match_any_flag(argument, signal_flags)))
    return strcmp(value, "1") == 0 ? GNAW_FLAG_OF_SEARCH : GNAW_FLAG_UNSUPERVISED_ONLY;
  return GNAW_FLAG_OF_HARNESS;
}
