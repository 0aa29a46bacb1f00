/* Runs the files of a directory, named 0 to COUNT - 1, through a harness, and prints after each the
 * number of edges covered so far. An input that crashes or times out adds no edges.
 * Usage: count_edges DIRECTORY COUNT */
#define _GNU_SOURCE
#include <err.h>
#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

constexpr unsigned TIMEOUT_SECONDS = 5;

/* Shared with the child process, so that it survives a crash. */
struct replay_state {
  size_t input_index, edge_count;
  bool is_covered[];
};

static uint8_t *counters;
static size_t counter_count;

/* The callbacks of -fsanitize=fuzzer-no-link. Only the edge counters are used. */
thread_local uintptr_t __sancov_lowest_stack;
void __sanitizer_cov_8bit_counters_init(uint8_t *start, uint8_t *end) {
  counters = start;
  counter_count = (size_t)(end - start);
}
void __sanitizer_cov_pcs_init(const uintptr_t *, const uintptr_t *) {}
void __sanitizer_cov_trace_pc_indir(uintptr_t) {}
void __sanitizer_cov_trace_switch(uint64_t, uint64_t *) {}
#define IGNORE_COMPARISONS(bytes, type)                                                            \
  void __sanitizer_cov_trace_cmp##bytes(type, type) {}                                             \
  void __sanitizer_cov_trace_const_cmp##bytes(type, type) {}
IGNORE_COMPARISONS(1, uint8_t)
IGNORE_COMPARISONS(2, uint16_t)
IGNORE_COMPARISONS(4, uint32_t)
IGNORE_COMPARISONS(8, uint64_t)

static void run_file(size_t index) {
  char path[32];
  snprintf(path, sizeof path, "%zu", index);
  FILE *file = fopen(path, "rb");
  struct stat status;
  if (!file || fstat(fileno(file), &status) != 0) err(2, "cannot open input %s", path);
  const size_t size = (size_t)status.st_size;
  uint8_t *data = malloc(size);
  if (!data || fread(data, 1, size, file) != size) err(2, "cannot read input %s", path);
  fclose(file);
  memset(counters, 0, counter_count);
  alarm(TIMEOUT_SECONDS);
  errno = 0; /* libarchive exits on an ENOMEM that an earlier input left. */
  LLVMFuzzerTestOneInput(data, size);
  free(data);
}

static void finish_input(struct replay_state *state) {
  dprintf(STDOUT_FILENO, "%zu\n", state->edge_count);
  state->input_index++;
}

static void replay_files(struct replay_state *state, size_t input_count) {
  while (state->input_index < input_count) {
    run_file(state->input_index);
    for (size_t i = 0; i < counter_count; i++) {
      if (!counters[i] || state->is_covered[i]) continue;
      state->is_covered[i] = true;
      state->edge_count++;
    }
    finish_input(state);
  }
}

int main(int argc, char **argv) {
  if (argc != 3) errx(2, "usage: count_edges DIRECTORY COUNT");
  if (chdir(argv[1]) != 0) err(2, "cannot enter directory %s", argv[1]);
  const size_t input_count = strtoul(argv[2], nullptr, 10);
  struct replay_state *state = mmap(nullptr, sizeof *state + counter_count, PROT_READ | PROT_WRITE,
                                    MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (state == MAP_FAILED) err(2, "mmap");
  while (state->input_index < input_count) {
    const pid_t child = fork();
    if (child == 0) {
      replay_files(state, input_count);
      _exit(0);
    }
    int status;
    if (child < 0 || waitpid(child, &status, 0) < 0) err(2, "cannot run a child process");
    if (WIFSIGNALED(status))
      finish_input(state);
    else if (WEXITSTATUS(status) != 0)
      return WEXITSTATUS(status);
  }
  return 0;
}
