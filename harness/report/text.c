#include "report/text.h"

#include "base/value_syntax.h"
#include "report/console.h"
#include "report/format_failure.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

constexpr size_t MAX_PRINTED_COUNTS = 24;

void gnaw_print_finding(const char *property_name, uint64_t seed,
                        const struct gnaw_finding_report *finding) {
  struct gnaw_byte_buffer out = {};
  if (finding->state == GNAW_FINDING_KNOWN)
    gnaw_append_format(&out, "KNOWN %s: %s\n", property_name, finding->failure.id);
  if (gnaw_needs_full_report(finding)) gnaw_format_finding(&out, property_name, seed, finding);
  if (out.size > 0) gnaw_print_status(out.data);
  gnaw_free_buffer(&out);
}

static int compare_counts_descending(const void *a, const void *b) {
  const struct gnaw_case_count *x = a, *y = b;
  return x->cases != y->cases ? (x->cases < y->cases ? 1 : -1) : strcmp(x->text, y->text);
}

void gnaw_format_fraction_bar(struct gnaw_byte_buffer *out, double fraction) {
  static const char bar[] = "####################";
  gnaw_append_format(out, "  %5.1f%% %-20.*s ", 100 * fraction, (int)(40 * fraction + 1) / 2, bar);
}

static void append_case_count(struct gnaw_byte_buffer *out, const struct gnaw_case_count *count,
                              uint64_t passed) {
  if (count->kind == GNAW_COUNT_OF_LABEL)
    gnaw_format_fraction_bar(out, (double)count->cases / (double)GNAW_MAX(passed, 1));
  else if (count->kind == GNAW_COUNT_OF_DISCARD)
    gnaw_append_format(out, "  %" PRIu64 " discarded at %s: ", count->cases, count->location);
  else
    gnaw_append_text(out, "  action that never ran: ");
  gnaw_print_line(out, (struct gnaw_slice){(const uint8_t *)count->text, strlen(count->text)});
  gnaw_append_text(out, "\n");
}

static void append_case_counts(struct gnaw_byte_buffer *out,
                               const struct gnaw_property_result *result) {
  size_t total = result->counts.count;
  if (total == 0) return;
  struct gnaw_case_count *sorted = gnaw_allocate(total, sizeof *sorted);
  qsort(memcpy(sorted, result->counts.items, total * sizeof *sorted), total, sizeof *sorted,
        compare_counts_descending);
  for (enum gnaw_count_kind kind = GNAW_COUNT_OF_LABEL; kind <= GNAW_COUNT_OF_ACTION; kind++) {
    size_t kind_count = 0;
    for (const struct gnaw_case_count *count = sorted; count < sorted + total; count++)
      if (count->kind == kind &&
          (kind == GNAW_COUNT_OF_ACTION ? count->cases == 0 : kind_count++ < MAX_PRINTED_COUNTS))
        append_case_count(out, count, result->passed);
    if (kind_count > MAX_PRINTED_COUNTS)
      gnaw_append_format(out, "  ... and %s%zu rarer ones\n",
                         result->has_dropped_counts ? "over " : "",
                         kind_count - MAX_PRINTED_COUNTS);
  }
  free(sorted);
}

void gnaw_format_unexecuted_checks(struct gnaw_byte_buffer *out, const char *prefix,
                                   const gnaw_check_list *checks) {
  for (size_t i = 0; i < checks->count; i++)
    gnaw_append_format(out, "%scheck that never executed at %s: %s\n", prefix,
                       checks->items[i].location, checks->items[i].condition);
}

void gnaw_format_property_result(struct gnaw_byte_buffer *out,
                                 const struct gnaw_property_result *result, uint64_t seed) {
  static const char *const status_words[] = {"PASS", "FAIL", "ERROR", "GAVE UP", "SKIP"};
  gnaw_append_format(out, "%s %s: %s", status_words[result->status], result->name,
                     gnaw_get_buffer_text(&result->message));
  if (result->status != GNAW_STATUS_SKIPPED) {
    gnaw_append_format(
        out, "%s%" PRIu64 " replayed from %s, %" PRIu64 " cases run, %" PRIu64 " discarded",
        result->message.size ? "; " : "", result->replayed, result->corpus_directory,
        result->executed - result->discarded, result->discarded);
    if (result->edge_count > 0)
      gnaw_append_format(out, ", cov: %" PRIu32 " edges, %" PRIu32 " inputs kept",
                         result->edge_count, result->corpus_size);
    gnaw_append_format(out, ", seed %" PRIu64 ", %.2f s", seed, result->seconds);
  }
  gnaw_append_text(out, "\n");
  if (result->status == GNAW_STATUS_PASSED || result->status == GNAW_STATUS_GAVE_UP)
    append_case_counts(out, result);
  gnaw_format_unexecuted_checks(out, "  ", &result->unexecuted_checks);
  if (gnaw_is_coverage_rising(result))
    gnaw_append_text(out, "  coverage was still rising at the end; a longer run may find more\n");
}

void gnaw_print_property_result(const struct gnaw_property_result *result, uint64_t seed) {
  struct gnaw_byte_buffer out = {};
  gnaw_format_property_result(&out, result, seed);
  gnaw_print_status(out.data);
  gnaw_free_buffer(&out);
}
