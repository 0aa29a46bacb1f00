#include "campaign/replay.h"

#include "base/sanitizer.h"
#include "base/text.h"
#include "corpus/embedded_cases.h"
#include "corpus/listing.h"
#include "corpus/replay_status.h"
#include "report/console.h"
#include "system/paths.h"
#include "system/progress.h"
#include "worker/requests.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* The worker goes through the files by itself, and stops at each one that needs the supervisor. */
struct replay_cursor {
  _Atomic size_t index;
  uint64_t passed_count;
  enum gnaw_input_format format; /* of the current file */
  bool has_started_file;
};

struct corpus_replay {
  struct gnaw_campaign *campaign;
  struct gnaw_worker *worker;
  struct gnaw_string_list paths;
  struct replay_cursor *cursor;    /* shared memory */
  struct gnaw_shared_queue *seeds; /* receives the passing cases for the search, or nullptr */
  char *working_directory;         /* the setup function may change the worker's */
};

/* Leak checks may have been postponed until the process ends. */
static void stop_replay_process(struct corpus_replay *replay, const char *source_path) {
  if (gnaw_stop_worker(replay->worker) == GNAW_EXIT_KIND_FAILED)
    gnaw_handle_failure(replay->campaign, replay->worker, source_path);
}

static void add_search_seed(const struct corpus_replay *replay) {
  if (replay->seeds)
    gnaw_push_shared_queue(replay->seeds, gnaw_get_choices(gnaw_get_worker_trace(replay->worker)));
}

/* Returns whether the file's later cases can still run. */
static bool handle_replayed_input(struct corpus_replay *replay, const char *path,
                                  enum gnaw_input_format format, enum gnaw_exit_kind exit_kind) {
  struct gnaw_campaign *campaign = replay->campaign;
  if (exit_kind == GNAW_EXIT_KIND_USAGE_ERROR) gnaw_handle_usage_error(campaign, replay->worker);
  if (exit_kind == GNAW_EXIT_KIND_USAGE_ERROR || exit_kind == GNAW_EXIT_KIND_INTERRUPTED)
    return false;
  bool has_failed = exit_kind == GNAW_EXIT_KIND_FAILED;
  struct gnaw_error error;
  enum gnaw_replay_status status =
      gnaw_classify_replay(path, format, gnaw_get_worker_match(replay->worker), has_failed, &error);
  if (status == GNAW_REPLAY_HAS_UNREAD_VALUES) gnaw_print_notice("%s", error.message);
  if (status == GNAW_REPLAY_STALE) {
    gnaw_handle_campaign_error(campaign, &error, "the corpus has stale cases; see --update");
    return false;
  }
  campaign->result->replayed += exit_kind != GNAW_EXIT_KIND_DISCARDED;
  if (exit_kind == GNAW_EXIT_KIND_PASSED) add_search_seed(replay);
  if (!has_failed) return true;
  gnaw_kill_worker(replay->worker);
  gnaw_handle_failure(campaign, replay->worker, path);
  return false;
}

static void replay_inputs(struct corpus_replay *replay, const char *path,
                          const struct gnaw_input_list *inputs) {
  /* Cases that run together need a process of their own. */
  if (inputs->count > 1) stop_replay_process(replay, nullptr);
  for (const struct gnaw_encoded_input *input = inputs->items;
       input < inputs->items + inputs->count; input++)
    if (!handle_replayed_input(
            replay, path, input->format,
            gnaw_execute_in_worker(replay->worker, input, GNAW_LEAK_CHECK_LAZY, 0)))
      break;
  if (inputs->count > 1) stop_replay_process(replay, path);
}

void gnaw_replay_file(struct gnaw_campaign *campaign, const struct gnaw_input_file *file) {
  struct corpus_replay replay = {.campaign = campaign,
                                 .worker = gnaw_create_campaign_worker(campaign)};
  replay_inputs(&replay, file->path, &file->inputs);
  stop_replay_process(&replay, file->path);
  gnaw_free_worker(replay.worker);
}

static void replay_embedded_cases(struct corpus_replay *replay) {
  struct gnaw_input_list inputs = {};
  for (const struct gnaw_case_ *embedded = nullptr;
       (embedded = gnaw_get_next_embedded_case(replay->campaign->property, embedded));) {
    gnaw_split_file(GNAW_FORMAT_CASE,
                    (struct gnaw_slice){(const uint8_t *)embedded->text, strlen(embedded->text)},
                    &inputs);
    replay_inputs(replay, embedded->location, &inputs);
  }
  free(inputs.items);
}

/* A run that does not search is explained by its corpus. */
static enum gnaw_execution_status execute_corpus_input(struct gnaw_child *child,
                                                       const struct gnaw_campaign *campaign,
                                                       const struct gnaw_encoded_input *input) {
  const struct gnaw_profile *profile = campaign->case_budget == 0 ? campaign->profile : nullptr;
  if (profile) gnaw_begin_profiled_case(profile);
  enum gnaw_execution_status status = gnaw_execute_encoded_in_child(child, input);
  if (profile)
    gnaw_end_profiled_case(profile, 0, &child->config.state->decoder->trace, status == GNAW_PASSED);
  return status;
}

static void replay_passing_files(struct gnaw_child *child, const void *context) {
  /* Static, so that a leak check finds the file's memory. */
  static struct gnaw_input_file file;
  const struct corpus_replay *replay = context;
  struct replay_cursor *cursor = replay->cursor;
  for (; cursor->index < replay->paths.count; cursor->index++) {
    char *path = gnaw_resolve_path(replay->working_directory, replay->paths.items[cursor->index]);
    bool is_loaded = gnaw_load_input_file(path, &file, nullptr);
    free(path);
    if (!is_loaded || file.inputs.count != 1) return;
    cursor->format = file.format;
    cursor->has_started_file = true;
    if (execute_corpus_input(child, replay->campaign, file.inputs.items) != GNAW_PASSED ||
        gnaw_get_worker_match(replay->worker)->status != GNAW_MATCH_EXACT)
      return;
    cursor->has_started_file = false;
    cursor->passed_count++;
    add_search_seed(replay);
  }
}

static void print_replay_progress(void *context) {
  const struct corpus_replay *replay = context;
  if (gnaw_is_progress_due())
    gnaw_print_progress("%s: replayed %zu of %zu files", replay->campaign->property->name,
                        (size_t)replay->cursor->index, replay->paths.count);
}

static void replay_from_supervisor(struct corpus_replay *replay, const char *path) {
  struct gnaw_input_file file = {};
  struct gnaw_error error;
  if (gnaw_load_input_file(path, &file, &error))
    replay_inputs(replay, path, &file.inputs);
  else if (errno != ENOENT) /* another run may have removed its checkpoint since the listing */
    gnaw_handle_campaign_error(replay->campaign, &error, "the corpus could not be read");
  gnaw_free_input_file(&file);
}

static void replay_files(struct corpus_replay *replay) {
  struct replay_cursor *cursor = replay->cursor;
  struct gnaw_worker_request request = {.function = replay_passing_files, .context = replay};
  for (; cursor->index < replay->paths.count; cursor->index++) {
    cursor->has_started_file = false;
    enum gnaw_exit_kind exit_kind = gnaw_call_in_worker(replay->worker, &request);
    /* The setup function may fail, or a thread that an earlier case left running. */
    if (exit_kind == GNAW_EXIT_KIND_FAILED && !cursor->has_started_file)
      gnaw_handle_failure(replay->campaign, replay->worker, nullptr);
    if (exit_kind == GNAW_EXIT_KIND_USAGE_ERROR && !cursor->has_started_file)
      gnaw_handle_usage_error(replay->campaign, replay->worker);
    if (exit_kind == GNAW_EXIT_KIND_INTERRUPTED || cursor->index == replay->paths.count ||
        !replay->worker->config.shared->has_run_setup)
      break;
    const char *path = replay->paths.items[cursor->index];
    if (cursor->has_started_file)
      handle_replayed_input(replay, path, cursor->format, exit_kind);
    else
      replay_from_supervisor(replay, path);
  }
  replay->campaign->result->replayed += cursor->passed_count;
}

/* A saved case is named after its kind of failure. Returns the -fsanitize= value that detects that
 * kind, if this program lacks it. */
static const char *find_missing_sanitizer(const char *path) {
  static const char *const address_kinds[] = {"heap-buffer-", "heap-use-",      "stack-buffer-",
                                              "stack-use-",   "global-buffer-", "dynamic-stack-"};
  const char *name = gnaw_get_base_name(path);
  if (gnaw_has_prefix(name, "leak-")) return gnaw_sanitizer.find_leaks ? nullptr : "address";
  if (gnaw_has_prefix(name, "use-of-uninitialized-"))
    return gnaw_sanitizer.mark_initialized ? nullptr : "memory";
  for (size_t i = 0; i < GNAW_ARRAY_LENGTH(address_kinds); i++)
    if (gnaw_has_prefix(name, address_kinds[i]))
      return gnaw_sanitizer.get_shadow_mapping ? nullptr : "address";
  return nullptr;
}

static void report_missing_sanitizer(const struct gnaw_string_list *paths) {
  for (size_t i = 0; i < paths->count; i++) {
    const char *sanitizer = find_missing_sanitizer(paths->items[i]);
    if (!sanitizer) continue;
    gnaw_print_notice("this program may miss the bug of %s; build it with -fsanitize=%s",
                      paths->items[i], sanitizer);
    return;
  }
}

void gnaw_replay_corpus(struct gnaw_campaign *campaign) {
  struct corpus_replay replay = {.campaign = campaign};
  struct gnaw_error error;
  if (!gnaw_list_corpus_files(&campaign->config->layout, campaign->property->name, &replay.paths,
                              &error))
    gnaw_handle_campaign_error(campaign, &error, "the corpus could not be read");
  if (replay.paths.count > 0 || gnaw_get_next_embedded_case(campaign->property, nullptr)) {
    /* A fuzzer loads the corpus by itself. */
    if (campaign->config->mode == GNAW_SEARCH_RANDOM && campaign->case_budget > 0)
      replay.seeds = gnaw_get_shared_corpus(campaign);
    replay.cursor = gnaw_map_pages(sizeof *replay.cursor, GNAW_SHARED);
    replay.working_directory = gnaw_get_working_directory();
    replay.worker = gnaw_create_campaign_worker(campaign);
    replay.worker->on_wait = print_replay_progress;
    replay.worker->wait_context = &replay;
    report_missing_sanitizer(&replay.paths);
    replay_embedded_cases(&replay);
    replay_files(&replay);
    stop_replay_process(&replay, nullptr);
    gnaw_free_worker(replay.worker);
    gnaw_unmap_pages(replay.cursor, sizeof *replay.cursor);
    free(replay.working_directory);
  }
  gnaw_free_string_list(&replay.paths);
}
