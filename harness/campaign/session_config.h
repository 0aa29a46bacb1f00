/* What a supervised run is to do. */
#ifndef GNAW_CAMPAIGN_SESSION_CONFIG_H
#define GNAW_CAMPAIGN_SESSION_CONFIG_H

#include "base/string_list.h"
#include "corpus/input_file.h"
#include "corpus/layout.h"
#include "worker/worker.h"

/* A case budget that only time or an interrupt ends. */
constexpr uint64_t GNAW_NO_CASE_LIMIT = UINT64_MAX;
constexpr uint64_t GNAW_DEFAULT_CASES = 10000;

enum gnaw_search_mode {
  GNAW_SEARCH_RANDOM, /* the test program's */
  GNAW_SEARCH_FUZZER,
  GNAW_SEARCH_EXHAUSTIVE,
};

/* A search that runs in a worker. Its context is a gnaw_search_task. */
struct gnaw_search_engine {
  gnaw_worker_function *run;
  const void *config;
};

struct gnaw_session_config {
  gnaw_property_list properties;
  struct gnaw_corpus_layout layout;
  struct gnaw_worker_config worker;
  enum gnaw_search_mode mode;
  struct gnaw_search_engine fuzzer; /* for GNAW_SEARCH_FUZZER */
  const char *dictionary_path;      /* may be nullptr */
  uint64_t seed, job_count;
  uint64_t cases; /* for each property; with no `seconds` either, no limit selects the default */
  double seconds; /* for the whole search, or 0 */
  double shrink_seconds;
  uint64_t plateau_cases; /* if not 0, the fewest cases after which a search may stop early */
  uint64_t sample_count;  /* if not 0, the session prints this many cases and does not search */
  bool should_shrink, keeps_going, requires_actions;
  bool should_explain; /* each search gets a gnaw_explanation */
  /* The command that replays a file, without that file. Its first word is the program. */
  struct gnaw_string_list replay_arguments;
  struct gnaw_string_list
      harness_arguments; /* which follow the file, and which only a raw target reads */
  bool can_run_replay;   /* false if the program does not pass its arguments to gnaw */
};

#endif
