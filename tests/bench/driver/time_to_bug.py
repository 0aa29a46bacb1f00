"""Times engines from process start to a planted bug."""

import math
import re
from dataclasses import dataclass, field
from statistics import geometric_mean, median

from .context import LIBFUZZER_FLAGS
from .report import format_table

PROVIDER_SETTINGS = [["-use_value_profile=1", "-len_control=0"], []]
# The message of report_bug.h, or the condition of a property's check. Any other crash is an error.
BUG_FOUND = re.compile(r"bug found|_holds?\(")


@dataclass
class Task:
    command: list
    environment: dict


@dataclass
class Result:
    """One engine on one task. A run that times out counts as `timeout_seconds`."""

    timeout_seconds: float
    seed_count: int
    solved_runs: list = field(default_factory=list)
    timeout_count: int = 0

    def compute_median(self, measure, unsolved_value=math.inf):
        values = [measure(run) for run in self.solved_runs]
        return median(values + [unsolved_value] * (self.seed_count - len(values)))

    @property
    def seconds(self):
        return self.compute_median(lambda run: run.seconds, self.timeout_seconds)

    @property
    def is_unsolved(self):
        return self.timeout_count > self.seed_count / 2

    def format_seconds(self):
        return f"> {self.timeout_seconds:g}" if self.is_unsolved else f"{self.seconds:.3f}"


def time_tasks(context, tasks, timeouts):
    """Runs each of `tasks` with every seed, or until its median is known to be its timeout."""
    seeds = context.get_seeds()
    results = {name: Result(timeouts[name], len(seeds)) for name in tasks}

    def run_task(job):
        name, seed = job
        task, result = tasks[name], results[name]
        if result.is_unsolved and not context.options.only_gnaw:
            return
        command = [*task.command, *LIBFUZZER_FLAGS, f"-seed={seed}"]
        run = context.run(command, result.timeout_seconds, task.environment)
        if run.timed_out:
            result.timeout_count += 1
        elif BUG_FOUND.search(run.output):
            result.solved_runs.append(run)
        else:
            raise run.make_error(f"exited with status {run.status} and did not find {name}")

    context.map_parallel(run_task, [(name, seed) for seed in seeds for name in tasks])
    return results


def time_engine(context, tasks, timeout_seconds):
    return time_tasks(context, tasks, dict.fromkeys(tasks, timeout_seconds))


def time_provider(context, tasks, timeout_seconds):
    """Returns, for each task, the result under the better of PROVIDER_SETTINGS."""
    best = {}
    for flags in PROVIDER_SETTINGS:
        # A median that depends on a run of twice the best time cannot be lower than it.
        timeouts = {
            name: min(timeout_seconds, 2 * best[name].seconds if best else math.inf)
            for name in tasks
        }
        flagged = {name: Task([*t.command, *flags], t.environment) for name, t in tasks.items()}
        for name, result in time_tasks(context, flagged, timeouts).items():
            if name not in best or result.seconds < best[name].seconds:
                best[name] = result
    return best


def format_execution_table(label, results):
    """Formats the measures that stay comparable on a loaded machine."""

    def format_cells(execution_count, cpu_seconds):
        return f"{execution_count:,.0f}", f"{cpu_seconds:.3f}"

    rows = [[label, "solved", "executions", "CPU s"]]
    medians = []
    for name, result in results.items():
        execution_count = result.compute_median(lambda run: run.execution_count)
        cpu_seconds = result.compute_median(lambda run: run.cpu_seconds)
        solved = f"{len(result.solved_runs)}/{result.seed_count}"
        rows.append([name, solved, *format_cells(execution_count, cpu_seconds)])
        if math.isfinite(execution_count):
            medians.append((max(execution_count, 1), cpu_seconds))
    if medians:
        means = map(geometric_mean, zip(*medians))
        rows.append([f"geometric mean of {len(medians)}", "", *format_cells(*means)])
    return format_table(rows)


def format_execution_tables(results_by_engine):
    return "\n\n".join(format_execution_table(*item) for item in results_by_engine.items())


def format_summary_table(results_by_engine):
    """Compares each engine with the one named provider."""
    baseline = results_by_engine["provider"]
    baseline_mean = geometric_mean(result.seconds for result in baseline.values())
    header = [f"solved, of {len(baseline)}", "geometric mean, s", "times faster", "slower on"]
    rows = [["engine", *header]]
    for engine, results in results_by_engine.items():
        solved_count = sum(not result.is_unsolved for result in results.values())
        slower_count = sum(results[name].seconds > baseline[name].seconds for name in baseline)
        mean = geometric_mean(result.seconds for result in results.values())
        ratios = [f"{baseline_mean / mean:.1f}", str(slower_count)]
        rows.append([engine, str(solved_count), f"{mean:.3f}"])
        rows[-1] += ["", ""] if results is baseline else ratios
    return format_table(rows)


def format_results(context, results_by_engine, timeout_seconds):
    """Returns the text and the summary of a section."""
    if context.options.only_gnaw:
        return format_execution_tables(results_by_engine), ""
    rows = [["task", *(f"{engine}, s" for engine in results_by_engine)]]
    for name in results_by_engine["provider"]:
        rows.append([name, *(each[name].format_seconds() for each in results_by_engine.values())])
    summary = (
        f"{format_summary_table(results_by_engine)}\n\n"
        f"Timeout: {timeout_seconds:g} s; seeds: {len(context.get_seeds())}."
    )
    return f"{format_table(rows)}\n\n{summary}", summary
