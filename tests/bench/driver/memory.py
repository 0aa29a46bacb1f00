"""Peak memory of a typed property after a long run, beside the provider's."""

from .context import LIBFUZZER_FLAGS
from .parser_engines import ASAN_OPTIONS
from .report import Section, format_table
from .workloads import DIRECTORY, build_tasks

WORKLOAD = "avl_delete"


def run_suite(context):
    seconds = max(1, round(context.get_seconds(600)))
    tasks = build_tasks(context, [DIRECTORY / "workloads.c"], never_fails=True)

    def measure_row(engine):
        task = tasks[engine][WORKLOAD]
        command = [*task.command, *LIBFUZZER_FLAGS, "-seed=1", f"-max_total_time={seconds}"]
        environment = {**task.environment, "ASAN_OPTIONS": ASAN_OPTIONS}
        run = context.run(command, seconds + 600, environment).require_status(0)
        return [engine, f"{run.peak_megabytes:,.0f}", f"{run.execution_count:,.0f}"]

    rows = [["engine", "peak MB", "executions"], *context.map_parallel(measure_row, tasks)]
    return Section("memory", f"{format_table(rows)}\n\nOne run of {seconds} s.")
