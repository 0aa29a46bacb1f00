#include "tool/scan/run/process_pool.h"

#include "system/directory_tree.h"
#include "system/subprocess.h"
#include "tool/support/error.h"
#include "tool/support/file_access.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

static constexpr off_t MAX_OUTPUT_SIZE = 256 << 10;

struct running_job {
  struct process_job *job; /* nullptr in a free slot */
  pid_t pid;
  const char *directory;
  int output_descriptor, error_descriptor;
};

static volatile sig_atomic_t is_interrupted;

static void handle_interrupt(int) { is_interrupted = true; }

static void prepare_process(void) {
  /* Without SA_RESTART, so that a signal interrupts waitid. */
  const struct sigaction action = {.sa_handler = handle_interrupt};
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
  sigaction(SIGHUP, &action, nullptr);
  setrlimit(RLIMIT_CORE, &(struct rlimit){});
}

static char **create_environment(const struct process_job *job, const char *directory) {
  char **environment = g_environ_setenv(g_get_environ(), "TMPDIR", directory, true);
  environment = g_environ_setenv(environment, "LC_ALL", "C", true);
  if (!job->asan_options) return environment;
  environment = g_environ_setenv(environment, "HOME", directory, true);
  environment = g_environ_setenv(environment, "TZ", "UTC0", true);
  environment = g_environ_setenv(environment, "ASAN_OPTIONS", job->asan_options, true);
  environment = g_environ_setenv(environment, "UBSAN_OPTIONS", "symbolize=0", true);
  environment = g_environ_setenv(environment, "SCAN_DISABLED_STEPS",
                                 job->disabled_steps ? job->disabled_steps : "", true);
  /* It starts ten times as fast as llvm-symbolizer, and unoptimized code has no inlined calls. */
  environment = g_environ_setenv(environment, "ASAN_SYMBOLIZER_PATH", "addr2line", true);
  environment = g_environ_unsetenv(environment, "LSAN_OPTIONS");
  environment = g_environ_unsetenv(environment, "GITHUB_ACTIONS");
  return g_environ_unsetenv(environment, "GITHUB_STEP_SUMMARY");
}

static int create_output_file(const char *path) {
  const int descriptor = open(path, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  if (descriptor < 0) raise_error("cannot create %s: %s", path, strerror(errno));
  unlink(path);
  return descriptor;
}

/* Closes `descriptor`. NUL bytes become question marks. */
static const char *read_output_tail(int descriptor) {
  const off_t size = lseek(descriptor, 0, SEEK_END), kept_size = CLAMP(size, 0, MAX_OUTPUT_SIZE);
  char *text = g_malloc0((size_t)kept_size + 1);
  const ssize_t read_size = pread(descriptor, text, (size_t)kept_size, size - kept_size);
  close(descriptor);
  for (ssize_t i = 0; i < read_size && i < kept_size; i++)
    if (!text[i]) text[i] = '?';
  return text;
}

static void release_slot(struct running_job *slot) {
  slot->job->output = read_output_tail(slot->output_descriptor);
  slot->job->errors = read_output_tail(slot->error_descriptor);
  gnaw_remove_directory_tree(slot->directory);
  slot->job = nullptr;
}

/* Returns false if the program cannot be started, which completes `job` with status 127. */
static bool start_job(struct running_job *slot, struct process_job *job) {
  static size_t job_count;
  const char *directory = get_temporary_path(format_text("job%zu", job_count++));
  make_directory(directory);
  *slot = (struct running_job){.job = job,
                               .directory = directory,
                               .output_descriptor = create_output_file(join_path(directory, "out")),
                               .error_descriptor = create_output_file(join_path(directory, "err"))};
  string_list arguments = {};
  append_strings(&arguments, job->command);
  GNAW_PUSH(&arguments, nullptr);
  g_auto(GStrv) environment = create_environment(job, directory);
  struct gnaw_error error;
  slot->pid = gnaw_start_subprocess(
      &(struct gnaw_subprocess_config){.arguments = arguments.items,
                                       .environment = (const char *const *)environment,
                                       .working_directory = directory,
                                       .output_descriptor = slot->output_descriptor,
                                       .error_descriptor = slot->error_descriptor,
                                       .has_own_process_group = true},
      &error);
  if (slot->pid > 0) return true;
  release_slot(slot);
  job->status = 127;
  job->errors = format_text("%s\n", error.message);
  return false;
}

static double get_children_cpu_seconds(void) {
  struct rusage usage = {};
  getrusage(RUSAGE_CHILDREN, &usage);
  return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

/* Also kills the job's descendants. */
static void finish_job(struct running_job *slot) {
  kill(-slot->pid, SIGKILL);
  const double earlier_seconds = get_children_cpu_seconds();
  slot->job->status = gnaw_wait_for_subprocess(slot->pid);
  slot->job->cpu_seconds = get_children_cpu_seconds() - earlier_seconds;
  release_slot(slot);
}

/* Returns how many jobs it finished. */
static size_t wait_for_job(struct running_job *slots, size_t slot_count) {
  siginfo_t child = {};
  if (!is_interrupted && waitid(P_ALL, 0, &child, WEXITED | WNOWAIT) != 0 && errno != EINTR)
    raise_error("cannot wait for a child process: %s", strerror(errno));
  size_t finished_count = 0;
  for (size_t i = 0; i < slot_count; i++) {
    if (!slots[i].job || (!is_interrupted && slots[i].pid != child.si_pid)) continue;
    finish_job(&slots[i]);
    finished_count++;
  }
  /* A child that was inherited through exec is not a job. */
  if (!finished_count && child.si_pid) waitpid(child.si_pid, nullptr, 0);
  return finished_count;
}

void run_jobs(process_job_list jobs, size_t max_parallel_count) {
  prepare_process();
  g_autofree struct running_job *slots = g_new0(struct running_job, max_parallel_count);
  size_t started_count = 0, running_count = 0;
  while (running_count || (started_count < jobs.count && !is_interrupted)) {
    for (size_t i = 0; i < max_parallel_count && started_count < jobs.count; i++)
      if (!slots[i].job) running_count += start_job(&slots[i], &jobs.items[started_count++]);
    if (running_count) running_count -= wait_for_job(slots, max_parallel_count);
  }
  if (is_interrupted) raise_interrupt();
}

struct process_job run_command(string_list command) {
  struct process_job job = {.command = command};
  run_jobs((process_job_list){.items = &job, .count = 1}, 1);
  return job;
}
