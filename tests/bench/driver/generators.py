"""The CPU time of each generator in both programs, at two sizes."""

from .context import BENCH_DIRECTORY
from .report import Section, format_table

SOURCE = BENCH_DIRECTORY / "generators/generators.c"
WRAP_ALLOCATIONS = "-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc"
BASE_SIZE = 100
CASE_COUNT = 5000
TIMEOUT_SECONDS = 600


def measure_microseconds(context, program, generator, size):
    """Returns the CPU time of a mean case, without the start-up time."""

    def measure_cpu_seconds(case_count):
        command = [program, f"--property={generator}", f"--cases={case_count}"]
        runs = [
            context.run([*command, f"--seed={seed}"], TIMEOUT_SECONDS, {"SIZE": str(size)})
            for seed in context.get_seeds(2)
        ]
        return min(run.require_status(0).cpu_seconds for run in runs)

    return 1e6 * (measure_cpu_seconds(CASE_COUNT) - measure_cpu_seconds(1)) / CASE_COUNT


def run_suite(context):
    inputs, programs = [SOURCE, WRAP_ALLOCATIONS], {}
    for each in context.installations:
        programs[f"{each.label} test"] = context.build_test_program(each, "generators_test", inputs)
        programs[f"{each.label} fuzz"] = context.build_fuzz_program(each, "generators_fuzz", inputs)

    def measure_row(generator):
        row = [f"`{generator}`"]
        for program in programs.values():
            base, large = (
                measure_microseconds(context, program, generator, size)
                for size in (BASE_SIZE, 10 * BASE_SIZE)
            )
            row += [f"{base:.1f}", f"{large / base:.1f}"]
        return row

    listing = context.run([next(iter(programs.values())), "--list"], TIMEOUT_SECONDS).output
    header = ["generator", *(c for p in programs for c in (f"{p}: µs per case", "at 10× size"))]
    rows = context.map_parallel(measure_row, context.select_names(listing.split()))
    return Section("generators", f"{format_table([header, *rows])}\n\nCases: {CASE_COUNT:,}.")
