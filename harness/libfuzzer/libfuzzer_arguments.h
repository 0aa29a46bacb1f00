/* The command lines that gnaw gives libFuzzer. Each list ends with nullptr. */
#ifndef GNAW_LIBFUZZER_LIBFUZZER_ARGUMENTS_H
#define GNAW_LIBFUZZER_LIBFUZZER_ARGUMENTS_H

#include "campaign/search_loops.h"
#include "cli/options.h"

/* Whether the flags ask for new inputs, and not only for a replay, a merge or another command. */
bool gnaw_is_fuzzing(const struct gnaw_options *options);

/* Paths are resolved against `working_directory`, since the setup function may have left it. */
struct gnaw_string_list gnaw_make_supervised_arguments(const struct gnaw_options *options,
                                                       const struct gnaw_search_task *task,
                                                       const char *working_directory);

/* Translates gnaw's flags in `argv`, and adds the property's defaults. */
struct gnaw_string_list gnaw_make_unsupervised_arguments(const struct gnaw_options *options,
                                                         const struct gnaw_property_ *property,
                                                         int argc, char **argv);

/* Whether some mutations use libFuzzer's corpus: the harness's own, or those for a value profile.
 */
bool gnaw_does_libfuzzer_select_parents(const struct gnaw_options *options);

#endif
