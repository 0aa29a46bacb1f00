"""Planted bugs with four types of input: gnaw against FuzzedDataProvider."""

from dataclasses import dataclass

from .context import BENCH_DIRECTORY, FUZZ_FLAGS
from .process import BenchmarkError
from .report import Section
from .time_to_bug import Task, format_results, time_engine, time_provider

DIRECTORY = BENCH_DIRECTORY / "workloads"


def build_tasks(context, sources, never_fails=False):
    """Returns {engine: {workload: task}}. Every engine links the same workload objects."""
    suffix, defines = ("_never_fails", ["-DNEVER_FAILS"]) if never_fails else ("", [])
    flags = [*FUZZ_FLAGS, *defines]
    *objects, selector = context.compile_objects([*sources, DIRECTORY / "selected.c"], FUZZ_FLAGS)
    tasks = {}

    def add_tasks(engine, program, is_gnaw):
        for line in context.run([program], 30, {"WORKLOAD": ""}).output.splitlines():
            name, input_type = line.split()
            command = [program, f"--property={input_type}"] if is_gnaw else [program]
            tasks.setdefault(engine, {})[name] = Task(command, {"WORKLOAD": name})

    for source, workload_object in zip(sources, objects):
        name = f"{source.parent.name}_{source.stem}{suffix}"
        for installation in context.installations:
            command = [context.clang, *flags, *installation.get_compile_flags(), "-c"]
            properties = context.compile(
                f"properties{suffix}.o", [*command, DIRECTORY / "properties.c"], None, installation
            )
            inputs = [workload_object, selector, properties]
            program = context.build_fuzz_program(installation, name, inputs)
            add_tasks(installation.label, program, is_gnaw=True)
        if not context.options.only_gnaw:
            command = [context.clangxx, *flags, "-c", DIRECTORY / "provider.cc"]
            provider = context.compile(f"objects/provider{suffix}.o", command)
            command = [context.clangxx, *FUZZ_FLAGS, workload_object, selector, provider]
            add_tasks("provider", context.compile(f"peers/{name}", command), is_gnaw=False)
    return tasks


@dataclass
class WorkloadSet:
    name: str
    source_patterns: list
    timeout_seconds: float
    publishes_each_workload: bool = False

    def run_suite(self, context):
        sources = sorted(path for each in self.source_patterns for path in DIRECTORY.glob(each))
        if not sources:
            raise BenchmarkError(f"{DIRECTORY} has no {' or '.join(self.source_patterns)}")
        timeout_seconds = context.get_seconds(self.timeout_seconds)
        results = {}
        for engine, tasks in build_tasks(context, sources).items():
            selected = {name: tasks[name] for name in context.select_names(tasks)}
            measure = time_provider if engine == "provider" else time_engine
            results[engine] = measure(context, selected, timeout_seconds)
        text, summary = format_results(context, results, timeout_seconds)
        return Section(self.name, text, "" if self.publishes_each_workload else summary)


WORKLOAD_SETS = {
    each.name: each
    for each in [
        WorkloadSet("logic-held-out", ["logic_held_out/*.c"], 5, publishes_each_workload=True),
        WorkloadSet("logic-tuning", ["logic_tuning/*.c"], 5),
        WorkloadSet("workloads", ["workloads.c"], 10),
        WorkloadSet("varied", ["varied/*.c"], 1),
    ]
}
