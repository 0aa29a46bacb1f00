"""The shrinking challenges beside Hypothesis, a crash beside -minimize_crash, and large cases."""

import functools
import json
import random
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median

from .context import BENCH_DIRECTORY, FUZZ_FLAGS, SOURCE_DIRECTORY
from .process import BenchmarkError, run_checked
from .report import Section, format_table

DIRECTORY = BENCH_DIRECTORY / "shrinking"
CHALLENGES_SOURCE = SOURCE_DIRECTORY / "tests/unit/shrinker/challenges.c"
HARD_FOR_HYPOTHESIS = ("bound5", "coupling", "binheap")
TIMEOUT_SECONDS = 120
MAX_MINIMIZE_CRASH_RUNS = 4
DEFAULT_ASAN_OPTIONS = {"ASAN_OPTIONS": ""}


@dataclass
class Score:
    minimum_count: int
    run_count: int
    mean_executions: float
    mean_seconds: float

    @classmethod
    def from_runs(cls, runs):
        is_minimum, execution_counts, seconds = zip(*runs)
        return cls(sum(is_minimum), len(runs), mean(execution_counts), mean(seconds))

    @classmethod
    def from_sum(cls, scores):
        return cls(*map(sum, zip(*(vars(score).values() for score in scores))))

    def format_cells(self):
        minima = f"{self.minimum_count}/{self.run_count}"
        return [minima, f"{self.mean_executions:.0f}", f"{self.mean_seconds * 1e3:.1f}"]


def run_to_failure(context, command, directory, environment):
    """Runs a gnaw program that must fail, and returns the run and the failure's JSON."""
    path = Path(directory, "results.json")
    run = context.run([*command, f"--json={path}"], TIMEOUT_SECONDS, environment).require_status(1)
    return run, json.loads(path.read_text())["properties"][0]["failures"][0]


def score_gnaw(context, program, name, minima):
    def shrink_once(seed):
        with context.create_temporary_directory() as directory:
            path = Path(directory, "counters")
            command = [program, f"--property={name}", f"--seed={seed}", "--cases=1000000"]
            _, failure = run_to_failure(context, command, directory, {"COUNTER_FILE": str(path)})
            execution_count, failure_time, last_time = struct.unpack("ddd", path.read_bytes())
        is_minimum = " ".join(failure["notes"]) in minima.split("|")
        return is_minimum, execution_count, last_time - failure_time

    seeds = context.get_seeds()
    return Score.from_runs([shrink_once(seeds[0] + i) for i in range(10 * len(seeds))])


def score_hypothesis(context, names):
    """Returns Hypothesis's version, and its score on each challenge."""
    prefix = context.build_directory / "hypothesis"
    python = prefix / "bin/python"
    if not python.exists():
        run_checked(["micromamba", "create", "-y", "-p", prefix, "-c", "conda-forge", "hypothesis"])

    def score_challenge(name):
        with context.create_temporary_directory() as directory:
            command = [python, DIRECTORY / "hypothesis_challenges.py", name, *context.get_seeds()]
            lines = run_checked(command, {"HYPOTHESIS_STORAGE_DIRECTORY": directory}).splitlines()
        return Score.from_runs([json.loads(line) for line in lines])

    version = run_checked([python, "-c", "import hypothesis; print(hypothesis.__version__)"])
    return version.strip(), dict(zip(names, context.map_parallel(score_challenge, names)))


def measure_challenges(context, minima, names):
    """Returns a table of each challenge, and a table of the totals."""
    counters = context.compile_objects([DIRECTORY / "counters.c"], ["-O2", "-fPIC"])
    inputs = ["-include", DIRECTORY / "counted_property.h", CHALLENGES_SOURCE, *counters]
    engines = {}
    for each in context.installations:
        flags = ["-O2", "-fsanitize=fuzzer"]
        sources = ["-std=gnu23", *inputs]
        programs = {
            "test program": context.build_test_program(each, "challenges_test", sources),
            "fuzz program": context.build_fuzz_program(each, "challenges_fuzz", sources, flags),
        }
        for kind, program in programs.items():
            scores = {name: score_gnaw(context, program, name, minima[name]) for name in names}
            engines[f"{each.label}, {kind}"] = scores
    if not context.options.only_gnaw:
        version, scores = score_hypothesis(context, names)
        engines[f"Hypothesis {version}"] = scores

    rows = [["challenge", *(c for e in engines for c in (f"{e}: minima", "executions", "ms"))]]
    for name in names:
        rows.append([name, *(c for each in engines.values() for c in each[name].format_cells())])
    totals = [["engine", "minima", "executions", "ms"]]
    timed_names = [name for name in names if name not in HARD_FOR_HYPOTHESIS] or names
    for engine, scores in engines.items():
        minima_cell = Score.from_sum(scores.values()).format_cells()[0]
        cost_cells = Score.from_sum(scores[name] for name in timed_names).format_cells()[1:]
        totals.append([engine, minima_cell, *cost_cells])
    return format_table(rows), format_table(totals)


def shrink_input(context, command, content, suffix=""):
    with context.create_temporary_directory() as directory:
        path = Path(directory, f"input{suffix}")
        path.write_bytes(content)
        command = [*command, f"--shrink={path}"]
        return run_to_failure(context, command, directory, DEFAULT_ASAN_OPTIONS)


def make_overflow_input(seed):
    generator = random.Random(seed)
    while not re.search(b"X.*Y", content := generator.randbytes(1000), re.DOTALL):
        continue
    return content


def measure_overflow(context):
    def shrink_with_gnaw(program, seed):
        run, failure = shrink_input(context, [program], make_overflow_input(seed))
        return run.seconds, failure["case"]

    def shrink_with_libfuzzer(program, seed):
        with context.create_temporary_directory() as directory:
            crash, result = Path(directory, "crash"), Path(directory, "result")
            crash.write_bytes(make_overflow_input(seed))
            flags = ["-minimize_crash=1", "-runs=100000", f"-exact_artifact_path={result}"]
            command = [program, *flags, f"-seed={seed}", crash]
            run = context.run(command, TIMEOUT_SECONDS, DEFAULT_ASAN_OPTIONS)
            return run.seconds, result.read_bytes()

    def measure_row(label, shrink, program, seeds):
        seconds, cases = zip(*(shrink(program, seed) for seed in seeds))
        return [label, str(len(cases)), str(len(set(cases))), f"{median(seconds):.3f}"]

    source, seeds = DIRECTORY / "overflow.c", context.get_seeds()
    rows = [["heap overflow", "inputs", "distinct results", "seconds"]]
    for each in context.installations:
        program = context.build_fuzz_program(each, "overflow", [source])
        rows.append(measure_row(f"{each.label} `--shrink`", shrink_with_gnaw, program, seeds))
    if not context.options.only_gnaw:
        command = [context.clang, *FUZZ_FLAGS, "-DPLAIN_TARGET", source]
        program = context.compile("peers/overflow", command)
        label, seeds = "libFuzzer `-minimize_crash=1 -runs=100000`", seeds[:MAX_MINIMIZE_CRASH_RUNS]
        rows.append(measure_row(label, shrink_with_libfuzzer, program, seeds))
    return format_table(rows)


def measure_sizes(context):
    def shrink_list(count, program, generator):
        items = [generator.randrange(100, 2**31) for _ in range(count)]
        first, second = sorted(generator.sample(range(count), 2))
        items[first], items[second] = 12, 34
        elements = ",".join(f"{{item: {item}}}" for item in items)
        content = f"# gnaw case v1 list\nitems: [{elements}]".encode()
        run, failure = shrink_input(context, [program], content, ".case")
        return failure["shrink"]["executions"], run.seconds

    def shrink_buffer(size, program, generator):
        filler, offset = generator.randbytes(size - 6), generator.randrange(size - 6)
        content = filler[:offset] + b"gnawed" + filler[offset:]
        run, failure = shrink_input(context, [program, "--property=buffer"], content)
        return failure["shrink"]["executions"], run.seconds

    def enumerate_cases(name, program, _):
        run = context.run([program, f"--property={name}", "--exhaustive"], TIMEOUT_SECONDS)
        return run.find_number(r"([\d,]+) cases"), run.seconds

    measures = {
        "2,000 elements": functools.partial(shrink_list, 2000),
        "20,000 elements": functools.partial(shrink_list, 20000),
        "100 kB": functools.partial(shrink_buffer, 10**5),
        "1 MB": functools.partial(shrink_buffer, 10**6),
        "`--exhaustive`, five digits": functools.partial(enumerate_cases, "digits_5"),
        "`--exhaustive`, six digits": functools.partial(enumerate_cases, "digits_6"),
    }
    rows = [[label] for label in ("size", *measures)]
    for each in context.installations:
        inputs = ["-D_GNU_SOURCE", DIRECTORY / "sizes.c"]
        program = context.build_test_program(each, "sizes", inputs)
        rows[0] += [f"{each.label}: executions", "ms"]
        for row, measure in zip(rows[1:], measures.values()):
            samples = [measure(program, random.Random(seed)) for seed in context.get_seeds()]
            execution_count, seconds = map(median, zip(*samples))
            row += [f"{execution_count:,.0f}", f"{seconds * 1e3:.1f}"]
    return format_table(rows)


def run_suite(context):
    minima = dict(re.findall(r'\{"(\w+)", "([^"]+)", \d+\}', CHALLENGES_SOURCE.read_text()))
    if not minima:
        raise BenchmarkError(f"{CHALLENGES_SOURCE} has no table of challenges and minima")
    selected = context.select_names([*minima, "overflow", "sizes"])
    details, tables = [], []
    if names := [name for name in selected if name in minima]:
        each_challenge, totals = measure_challenges(context, minima, names)
        details, tables = [each_challenge], [totals]
    if "overflow" in selected:
        tables.append(measure_overflow(context))
    if "sizes" in selected:
        tables.append(measure_sizes(context))
    tables.append(f"Seeds: {len(context.get_seeds())}.")
    return Section("shrinking", "\n\n".join(details + tables), "\n\n".join(tables))
