"""`gnaw prove` on true properties, on the same with planted bugs, and on checksum guards."""

import re
from statistics import median

from .context import BENCH_DIRECTORY
from .report import Section, format_table

DIRECTORY = BENCH_DIRECTORY / "proofs"
TRUE_PROPERTY_FILES = ("arithmetic", "bits", "codecs", "containers")
DEFAULT_SECONDS = 10


def prove_each(context, installation, file_name, flags=()):
    """Returns the verdict and the CPU seconds of a whole command for each property, by its name."""
    source, seconds = DIRECTORY / f"{file_name}.c", context.get_seconds(DEFAULT_SECONDS)
    results = {}
    for name in filter(context.is_selected, re.findall(r"PROPERTY\((\w+)", source.read_text())):
        command = [installation.prefix / "bin/gnaw", "prove", f"--property={name}"]
        command += [f"--time={seconds}", source, "--", *flags]
        run = context.run(command, 2 * seconds)
        verdict = {0: "PROVED", 1: "FAIL"}.get(run.status, "UNDECIDED")
        if not run.timed_out:
            run.require_status(0, 1, 3)
        results[name] = verdict, run.cpu_seconds
    return results


def run_suite(context):
    limit, installation = context.get_seconds(DEFAULT_SECONDS), context.installations[0]
    rows = [["properties", "count", f"proved in {limit:g} s", "median seconds"]]
    rows[0] += ["with a bug: FAIL", "with a bug: PROVED"]
    unproved = []
    for file_name in TRUE_PROPERTY_FILES:
        results = prove_each(context, installation, file_name)
        if not results:
            continue
        with_bugs = prove_each(context, installation, file_name, ["-DPLANTED_BUGS"])
        verdicts = [verdict for verdict, _ in with_bugs.values()]
        missed = [n for n, (v, seconds) in results.items() if v != "PROVED" or seconds > limit]
        unproved += missed
        median_seconds = median(seconds for _, seconds in results.values())
        counts = [len(results), len(results) - len(missed), f"{median_seconds:.2f}"]
        counts += [verdicts.count("FAIL"), verdicts.count("PROVED")]
        rows.append([file_name, *map(str, counts)])
    guards = prove_each(context, installation, "checksums").items()
    guard_rows = [[name, verdict, f"{seconds:.2f}"] for name, (verdict, seconds) in guards]
    guard_table = format_table([["stored checksum", "verdict", "seconds"], *guard_rows])
    notes = f"Not proved in time: {', '.join(unproved) or 'none'}."
    notes += " Times are the CPU seconds of the whole command, with compilation and shrinking."
    return Section("proofs", f"{format_table(rows)}\n\n{guard_table}\n\n{notes}")
