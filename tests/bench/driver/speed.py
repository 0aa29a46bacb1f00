"""The cost of a case, an execution and a compilation, and the gain from a second core."""

import functools
import struct
from pathlib import Path
from statistics import median

from .context import BENCH_DIRECTORY, FUZZ_FLAGS
from .report import Section, format_table

DIRECTORY = BENCH_DIRECTORY / "speed"
PROPERTY_SOURCE = DIRECTORY / "reverse.c"
RAPIDCHECK_SOURCE = DIRECTORY / "reverse_rapidcheck.cc"
TIMEOUT_SECONDS = 600
EXECUTION_COUNT = 500_000


class Measures:
    """Each measure_* method takes a seed last, and builds its program on first use."""

    def __init__(self, context):
        self.context = context
        self.seconds = context.get_seconds(0.5)
        self.counters = context.compile_objects([DIRECTORY / "counters.c"], ["-O2", "-fPIC"])

    def time_command(self, command, environment=None):
        return self.context.run(command, TIMEOUT_SECONDS, environment).require_status(0).seconds

    def compute_rates(self, command, environment=None):
        """Returns cases and elements per second, as counted by all of the program's processes."""
        with self.context.create_temporary_directory() as directory:
            environment = {"COUNTER_DIRECTORY": directory, **(environment or {})}
            seconds = self.time_command(command, environment)
            counts = [struct.unpack("QQ", path.read_bytes()) for path in Path(directory).iterdir()]
        return [sum(column) / seconds for column in zip(*counts)]

    def compute_gnaw_rates(self, installation, is_fuzzer, job_count, seed):
        context = self.context
        build = context.build_fuzz_program if is_fuzzer else context.build_test_program
        name = "reverse_fuzz" if is_fuzzer else "reverse_test"
        program = build(installation, name, [PROPERTY_SOURCE, *self.counters])
        budget = [f"--time={self.seconds * (6 if is_fuzzer else 1)}", f"--cases={10**12}"]
        return self.compute_rates([program, *budget, f"--seed={seed}", f"--jobs={job_count}"])

    def measure_elements(self, installation, seed):
        return self.compute_gnaw_rates(installation, False, 1, seed)[1] / 1e6

    def measure_rapidcheck_elements(self, seed):
        command = [self.context.clangxx, "-O2", RAPIDCHECK_SOURCE, *self.counters, "-lrapidcheck"]
        program = self.context.compile("peers/rapidcheck", command)
        settings = f"seed={seed} max_success={round(self.seconds * 100_000)}"
        return self.compute_rates([program], {"RC_PARAMS": settings})[1] / 1e6

    def measure_compilation(self, installation, _):
        flags = installation.get_compile_flags()
        return self.time_command([self.context.clang, "-O2", "-c", PROPERTY_SOURCE, *flags])

    def measure_rapidcheck_compilation(self, _):
        return self.time_command([self.context.clangxx, "-O2", "-c", RAPIDCHECK_SOURCE])

    def compute_execution_rate(self, program, seed):
        command = [program, f"-runs={EXECUTION_COUNT}", f"-seed={seed}"]
        return EXECUTION_COUNT / self.time_command(command)

    def measure_executions(self, installation, seed):
        inputs = [DIRECTORY / "six_integers.c"]
        program = self.context.build_fuzz_program(installation, "six_integers", inputs)
        return self.compute_execution_rate(program, seed)

    def measure_empty_executions(self, seed):
        command = [self.context.clang, *FUZZ_FLAGS, DIRECTORY / "empty.c"]
        return self.compute_execution_rate(self.context.compile("peers/empty", command), seed)

    def measure_scaling(self, is_fuzzer, installation, seed):
        one, two = (self.compute_gnaw_rates(installation, is_fuzzer, n, seed)[0] for n in (1, 2))
        return two / one


def run_suite(context):
    measures = Measures(context)
    # For each row: gnaw's function, the peer's name and function, and the decimal places.
    definitions = {
        "million list elements per second": (
            measures.measure_elements, "RapidCheck", measures.measure_rapidcheck_elements, 1,
        ),
        "seconds to compile one property": (
            measures.measure_compilation, "RapidCheck", measures.measure_rapidcheck_compilation, 3,
        ),
        "executions per second on six integers": (
            measures.measure_executions, "empty target", measures.measure_empty_executions, 0,
        ),
        "speedup with `--jobs=2`, test program": (
            functools.partial(measures.measure_scaling, False), "", None, 2,
        ),
        "speedup with `--jobs=2`, fuzz program": (
            functools.partial(measures.measure_scaling, True), "", None, 2,
        ),
    }
    rows = [["measure", *(each.label for each in context.installations), "peer", "ratio"]]
    for label in context.select_names(definitions):
        measure_gnaw, peer_name, measure_peer, digits = definitions[label]
        functions = [functools.partial(measure_gnaw, each) for each in context.installations]
        has_peer = measure_peer and not context.options.only_gnaw
        functions += [measure_peer] if has_peer else []
        # The functions alternate, so that drift in the machine's speed affects each equally.
        samples = [[measure(seed) for measure in functions] for seed in context.get_seeds()]
        medians = [median(column) for column in zip(*samples)]
        cells = [f"{value:,.{digits}f}" for value in medians]
        if has_peer:
            cells[-1:] = [f"{peer_name}: {cells[-1]}", f"{medians[-2] / medians[-1]:.3g}"]
        rows.append([label, *cells, *([] if has_peer else ["", ""])])
    return Section("speed", f"{format_table(rows)}\n\nSeeds: {len(context.get_seeds())}.")
