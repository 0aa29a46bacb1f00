#include "campaign/session.h"

#include "base/text.h"
#include "campaign/explain/explainer.h"
#include "campaign/final_status.h"
#include "campaign/replay.h"
#include "campaign/sample.h"
#include "campaign/unreached_sites.h"
#include "campaign/worker_pool.h"
#include "checks/check_sites.h"
#include "corpus/embedded_cases.h"
#include "corpus/listing.h"
#include "mutator/dictionary.h"
#include "report/console.h"
#include "report/text.h"
#include "system/clock.h"
#include "system/files.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

constexpr uint64_t MAX_CASES_FOR_COVERAGE = 1000000;
constexpr double MIN_TIME_SLICE_SECONDS = 1;
constexpr double MAX_TIME_SLICE_SECONDS = 120;

struct session {
  const struct gnaw_session_config *config;
  struct gnaw_run_result *run;
  struct gnaw_known_bugs known_bugs;
  struct gnaw_triage_config triage_config;
  struct gnaw_byte_buffer dictionary;
  GNAW_VECTOR(struct gnaw_campaign) campaigns;
  struct gnaw_explainer *explainer; /* or nullptr */
};

static bool has_budget(const struct gnaw_session_config *config) {
  return config->cases != GNAW_NO_CASE_LIMIT || config->seconds > 0;
}

static uint64_t get_case_budget(const struct gnaw_session_config *config,
                                const struct gnaw_property_ *property) {
  if (has_budget(config) || config->mode != GNAW_SEARCH_RANDOM) return config->cases;
  return property->settings.cases ? property->settings.cases : GNAW_DEFAULT_CASES;
}

static bool load_dictionary(const char *path, struct gnaw_byte_buffer *dictionary,
                            struct gnaw_error *error) {
  if (!path) return true;
  if (!gnaw_read_file(path, dictionary))
    return gnaw_set_error(error, "cannot read the dictionary '%s': %s", path, strerror(errno));
  /* The rules are libFuzzer's, so that a dictionary works in every mode. */
  if (dictionary->size == 0) return gnaw_set_error(error, "the dictionary '%s' is empty", path);
  size_t invalid_line = gnaw_parse_dictionary(nullptr, gnaw_get_buffer_slice(dictionary));
  return !invalid_line ||
         gnaw_set_error(error,
                        "%s:%zu: a line of a dictionary is blank, a # comment, \"token\" or "
                        "name=\"token\"; a token is nonempty printable ASCII with the escapes "
                        "\\\\, \\\" and \\xNN, and no byte order mark may precede a comment",
                        path, invalid_line);
}

static bool open_session(struct session *session, struct gnaw_error *error) {
  const struct gnaw_session_config *config = session->config;
  *session->run =
      (struct gnaw_run_result){.program = config->replay_arguments.items[0], .seed = config->seed};
  session->triage_config =
      (struct gnaw_triage_config){.known_bugs = &session->known_bugs,
                                  .shrink_seconds = config->shrink_seconds,
                                  .should_shrink = config->should_shrink,
                                  .should_save = true,
                                  .replay_arguments = config->replay_arguments,
                                  .harness_arguments = config->harness_arguments,
                                  .can_run_replay = config->can_run_replay};
  /* Campaigns and their results point to each other, so neither vector may move. */
  size_t count = config->properties.count;
  auto results = &session->run->properties;
  results->items = gnaw_grow_array(nullptr, &results->capacity, count, sizeof *results->items);
  session->campaigns.items =
      gnaw_grow_array(nullptr, &session->campaigns.capacity, count, sizeof(struct gnaw_campaign));
  char *known_bugs_path = gnaw_format_known_bugs_path(&config->layout);
  bool is_open = load_dictionary(config->dictionary_path, &session->dictionary, error) &&
                 gnaw_load_known_bugs(&session->known_bugs, known_bugs_path,
                                      config->layout.known_bugs_path, error) &&
                 gnaw_validate_embedded_cases(error);
  free(known_bugs_path);
  return is_open;
}

static void close_session(struct session *session) {
  free(session->campaigns.items);
  gnaw_free_known_bugs(&session->known_bugs);
  gnaw_free_buffer(&session->dictionary);
}

static struct gnaw_campaign *add_campaign(struct session *session,
                                          const struct gnaw_property_ *property) {
  auto results = &session->run->properties;
  GNAW_PUSH(results, (struct gnaw_property_result){.name = property->name,
                                                   .location = property->location,
                                                   .corpus_directory = gnaw_format_corpus_directory(
                                                       &session->config->layout, property->name)});
  struct gnaw_property_result *result = &results->items[results->count - 1];
  GNAW_PUSH(&session->campaigns,
            (struct gnaw_campaign){.config = session->config,
                                   .triage_config = &session->triage_config,
                                   .property = property,
                                   .dictionary = gnaw_get_buffer_slice(&session->dictionary),
                                   .result = result,
                                   .findings.result = result,
                                   .case_budget = get_case_budget(session->config, property)});
  return &session->campaigns.items[session->campaigns.count - 1];
}

static void report_unreached_helper_sites(struct gnaw_run_result *run, bool includes_labels) {
  gnaw_list_unreached_helper_sites(run, includes_labels);
  struct gnaw_byte_buffer text = {};
  gnaw_format_unexecuted_checks(&text, "note: ", &run->unexecuted_checks);
  if (text.size > 0) gnaw_print_status(text.data);
  gnaw_free_buffer(&text);
}

static void append_shell_words(struct gnaw_byte_buffer *command,
                               const struct gnaw_string_list *words) {
  for (size_t i = 0; i < words->count; i++) {
    gnaw_append_text(command, " ");
    gnaw_print_shell_word(command, words->items[i]);
  }
}

/* Prints a one-line command that holds the case itself. */
static void print_unsaved_replay(const struct gnaw_session_config *config,
                                 const struct gnaw_finding_report *finding) {
  struct gnaw_byte_buffer command = {};
  gnaw_append_text(&command, "replay: printf '%s\\n'");
  char *text = gnaw_duplicate_text(gnaw_get_buffer_text(&finding->case_text));
  for (char *remaining = text; remaining && *remaining;) {
    gnaw_append_text(&command, " ");
    gnaw_print_shell_word(&command, strsep(&remaining, "\n"));
  }
  free(text);
  gnaw_append_text(&command, " |");
  append_shell_words(&command, &config->replay_arguments);
  gnaw_append_text(&command, " /dev/stdin");
  if (config->harness_arguments.count > 0) gnaw_append_text(&command, " -ignore_remaining_args=1");
  append_shell_words(&command, &config->harness_arguments);
  gnaw_append_text(&command, "\n");
  gnaw_print_status(command.data);
  gnaw_free_buffer(&command);
}

static void finalize_campaign(struct gnaw_campaign *campaign, bool should_print) {
  gnaw_decide_final_status(
      campaign->result,
      &(struct gnaw_run_summary){.settings = &campaign->property->settings,
                                 .case_budget = campaign->case_budget,
                                 .has_searched = campaign->started_worker_count > 0,
                                 .was_interrupted = gnaw_is_interrupted(),
                                 .requires_actions = campaign->config->requires_actions,
                                 .is_sample = campaign->config->mode == GNAW_SEARCH_RANDOM,
                                 .is_complete = campaign->is_enumeration_complete});
  struct gnaw_property_result *result = campaign->result;
  bool has_stopped_early = false;
  for (size_t i = 0; i < result->findings.count; i++) {
    const struct gnaw_finding_report *finding = result->findings.items[i];
    has_stopped_early |= finding->is_expected;
    if (finding->save_error && !finding->replay_command && campaign->config->can_run_replay)
      print_unsaved_replay(campaign->config, finding);
  }
  if (!has_stopped_early) gnaw_list_unreached_property_sites(result);
  if (should_print) gnaw_print_property_result(campaign->result, campaign->config->seed);
  gnaw_free_campaign(campaign);
  campaign->is_finalized = true;
}

/* Every fork copies the mappings of every profile, so each is created as late as possible. */
static void ensure_profile(const struct session *session, struct gnaw_campaign *campaign) {
  if (session->explainer && !campaign->profile) gnaw_start_profiling(session->explainer, campaign);
}

static void finish_search(const struct session *session, struct gnaw_campaign *campaign) {
  if (session->explainer) gnaw_explain_campaign(session->explainer, campaign);
  finalize_campaign(campaign, true);
}

static void start_campaign(const struct session *session, struct gnaw_campaign *campaign) {
  if (campaign->case_budget == 0) ensure_profile(session, campaign);
  const char *skip_reason = campaign->property->settings.skip;
  double start = gnaw_get_monotonic_seconds();
  if (skip_reason)
    gnaw_set_status(campaign->result, GNAW_STATUS_SKIPPED, "%s", skip_reason);
  else
    gnaw_replay_corpus(campaign);
  campaign->should_stop |= skip_reason || campaign->case_budget == 0;
  campaign->result->seconds += gnaw_get_monotonic_seconds() - start;
}

static bool needs_more_cases_for_coverage(const struct gnaw_campaign *campaign) {
  return campaign->config->mode == GNAW_SEARCH_RANDOM &&
         campaign->case_budget < MAX_CASES_FOR_COVERAGE &&
         campaign->result->passed >= campaign->case_budget / 2 &&
         gnaw_is_coverage_undecided(campaign->result);
}

/* Returns whether the campaign needs another time slice. */
static bool run_time_slice(const struct session *session, struct gnaw_campaign *campaign,
                           double seconds) {
  ensure_profile(session, campaign);
  double deadline = gnaw_get_monotonic_seconds() + seconds;
  while (!campaign->should_stop && !gnaw_is_interrupted()) {
    if (gnaw_run_worker_pool(campaign, deadline)) return !campaign->should_stop;
    if (!needs_more_cases_for_coverage(campaign)) break;
    campaign->case_budget *= 2;
  }
  return false;
}

static double compute_deadline(const struct gnaw_session_config *config) {
  return config->seconds > 0 ? gnaw_get_monotonic_seconds() + config->seconds : HUGE_VAL;
}

static void run_sequentially(struct session *session) {
  double deadline = compute_deadline(session->config);
  size_t count = session->campaigns.count;
  for (size_t i = 0; i < count; i++) {
    struct gnaw_campaign *campaign = &session->campaigns.items[i];
    start_campaign(session, campaign);
    double fair_seconds = (deadline - gnaw_get_monotonic_seconds()) / (double)(count - i);
    run_time_slice(session, campaign,
                   GNAW_MAX(fair_seconds, session->config->seconds / (double)count / 2));
    finish_search(session, campaign);
  }
}

/* Time slices grow, so that a shallow bug in any property shows early, and restarts cost little
 * later. With no budget, the run ends with the round in which a property fails. */
static void run_round_robin(struct session *session) {
  const struct gnaw_session_config *config = session->config;
  struct gnaw_campaign *campaigns = session->campaigns.items;
  size_t count = session->campaigns.count, active_count = count;
  double deadline = compute_deadline(config), slice_seconds = MIN_TIME_SLICE_SECONDS;
  bool should_stop = false;
  for (size_t i = 0; i < count; i++) start_campaign(session, &campaigns[i]);
  while (active_count > 0 && !should_stop) {
    double fair_seconds = GNAW_MAX(deadline - gnaw_get_monotonic_seconds(), config->seconds / 100) /
                          (double)active_count;
    bool is_last_round =
        (active_count == 1 && (has_budget(config) || count == 1)) || fair_seconds <= slice_seconds;
    for (struct gnaw_campaign *campaign = campaigns; campaign < campaigns + count; campaign++) {
      if (campaign->is_finalized) continue;
      if (run_time_slice(session, campaign, is_last_round ? fair_seconds : slice_seconds) &&
          !is_last_round)
        continue;
      finish_search(session, campaign);
      active_count--;
      enum gnaw_status status = campaign->result->status;
      should_stop |= (status == GNAW_STATUS_FAILED || status == GNAW_STATUS_ERROR) &&
                     !has_budget(config) && !config->keeps_going;
    }
    slice_seconds = GNAW_MIN(2 * slice_seconds, MAX_TIME_SLICE_SECONDS);
  }
  for (size_t i = 0; i < count; i++)
    if (!campaigns[i].is_finalized) finish_search(session, &campaigns[i]);
}

static void run_searches(struct session *session) {
  struct gnaw_string_list notices = {};
  gnaw_describe_unreplayed_entries(&session->config->layout, &notices);
  for (size_t i = 0; i < notices.count; i++) gnaw_print_notice("%s", notices.items[i]);
  gnaw_free_string_list(&notices);
  gnaw_start_site_recording();
  if (session->config->should_explain) session->explainer = gnaw_create_explainer();
  (session->config->mode == GNAW_SEARCH_FUZZER ? run_round_robin : run_sequentially)(session);
  report_unreached_helper_sites(session->run, session->config->should_explain);
  if (session->explainer) gnaw_finish_explanations(session->explainer, session->run);
  gnaw_stop_check_recording();
}

static void run_sampling(struct session *session) {
  for (size_t i = 0; i < session->campaigns.count; i++) {
    struct gnaw_campaign *campaign = &session->campaigns.items[i];
    const char *skip_reason = campaign->property->settings.skip;
    if (skip_reason)
      gnaw_set_status(campaign->result, GNAW_STATUS_SKIPPED, "%s", skip_reason);
    else
      gnaw_print_samples(campaign, session->config->sample_count);
    gnaw_free_campaign(campaign);
  }
}

bool gnaw_run_session(const struct gnaw_session_config *config, struct gnaw_run_result *run,
                      struct gnaw_error *error) {
  struct session session = {.config = config, .run = run};
  bool is_open = open_session(&session, error);
  if (is_open) {
    for (size_t i = 0; i < config->properties.count; i++)
      add_campaign(&session, config->properties.items[i]);
    (config->sample_count > 0 ? run_sampling : run_searches)(&session);
  }
  close_session(&session);
  return is_open;
}

static bool replay_named_file(struct session *session, const char *path, struct gnaw_error *error) {
  struct gnaw_input_file file = {};
  const struct gnaw_property_ *property =
      gnaw_load_input_file(path, &file, error)
          ? gnaw_resolve_input_property(&file, &session->config->properties, error)
          : nullptr;
  if (property) {
    struct gnaw_campaign *campaign = session->campaigns.items,
                         *end = campaign + session->campaigns.count;
    while (campaign < end && campaign->property != property) campaign++;
    if (campaign == end) add_campaign(session, property);
    double start = gnaw_get_monotonic_seconds();
    gnaw_replay_file(campaign, &file);
    campaign->result->seconds += gnaw_get_monotonic_seconds() - start;
  }
  gnaw_free_input_file(&file);
  return property;
}

bool gnaw_run_file_session(const struct gnaw_session_config *config,
                           const struct gnaw_string_list *paths, bool should_shrink,
                           struct gnaw_run_result *run, struct gnaw_error *error) {
  struct session session = {.config = config, .run = run};
  bool is_replayed = open_session(&session, error);
  session.triage_config.should_save = should_shrink;
  session.triage_config.should_shrink &= should_shrink;
  for (size_t i = 0; i < paths->count && is_replayed; i++)
    is_replayed = replay_named_file(&session, paths->items[i], error);
  for (size_t i = 0; i < session.campaigns.count; i++) {
    struct gnaw_campaign *campaign = &session.campaigns.items[i];
    if (should_shrink && campaign->findings.list.count == 0 &&
        campaign->result->status == GNAW_STATUS_PASSED && !gnaw_is_interrupted()) {
      gnaw_set_error(error, "nothing to shrink: %s does not fail on '%s'", campaign->property->name,
                     paths->items[0]);
      gnaw_handle_campaign_error(campaign, error, "nothing to shrink");
    }
    if (!should_shrink) {
      free(campaign->result->corpus_directory);
      campaign->result->corpus_directory = gnaw_duplicate_text("the command line");
    }
    finalize_campaign(campaign, !should_shrink);
  }
  close_session(&session);
  return is_replayed;
}
