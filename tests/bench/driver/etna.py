"""Etna's search trees behind a validity assumption: gnaw, the provider and random search."""

from .context import BENCH_DIRECTORY, FUZZ_FLAGS
from .report import Section
from .time_to_bug import Task, format_results, time_engine, time_provider

DIRECTORY = BENCH_DIRECTORY / "etna"
SOURCES = [DIRECTORY / f"{name}.c" for name in ("bst", "rbt", "invariants", "tasks")]


def run_suite(context):
    timeout_seconds = context.get_seconds(1.5)
    objects = context.compile_objects(SOURCES, FUZZ_FLAGS)
    programs = {
        each.label: context.build_fuzz_program(each, "etna", [*objects, DIRECTORY / "property.c"])
        for each in context.installations
    }
    if not context.options.only_gnaw:
        command = [context.clangxx, *FUZZ_FLAGS, *objects, DIRECTORY / "provider.cc"]
        programs["provider"] = context.compile("peers/etna_provider", command)
        command = [context.clang, "-O2", "-fsanitize=address", *SOURCES, DIRECTORY / "random.c"]
        programs["random"] = context.compile("peers/etna_random", command)
    results = {}
    for engine, program in programs.items():
        names = context.select_names(context.run([program], 30, {"WORKLOAD": ""}).output.split())
        tasks = {name: Task([program], {"WORKLOAD": name}) for name in names}
        measure = time_provider if engine == "provider" else time_engine
        results[engine] = measure(context, tasks, timeout_seconds)
    return Section("etna", *format_results(context, results, timeout_seconds))
