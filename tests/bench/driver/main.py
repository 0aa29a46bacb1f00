"""The command line of tests/bench/run."""

import argparse
import os
import re
import sys
import time
from pathlib import Path

from . import etna, generators, grammars, memory, parsers, proofs, scan, shrinking, speed, threads
from . import workloads
from .context import SOURCE_DIRECTORY, Context, Installation
from .process import BenchmarkError
from .report import publish_section

SUITES = {
    "parsers": parsers.run_suite,
    **{name: workload_set.run_suite for name, workload_set in workloads.WORKLOAD_SETS.items()},
    "etna": etna.run_suite,
    "speed": speed.run_suite,
    "shrinking": shrinking.run_suite,
    "generators": generators.run_suite,
    "grammars": grammars.run_suite,
    "scan": scan.run_suite,
    "threads": threads.run_suite,
    "proofs": proofs.run_suite,
    "memory": memory.run_suite,
}


def make_positive_parser(number_type):
    def parse_positive(text):
        if not number_type(text) > 0:
            raise ValueError(text)
        return number_type(text)

    parse_positive.__name__ = f"positive {number_type.__name__}"
    return parse_positive


def make_list_parser(choices):
    def parse_list(text):
        for name in text.split(","):
            if name not in choices:
                raise argparse.ArgumentTypeError(f"'{name}' is not one of {', '.join(choices)}")
        return text.split(",")

    return parse_list


def parse_installation(text):
    match = re.fullmatch(r"(?:(\w[\w.-]*)=)?(.+)", text)
    if not match or not Path(match[2], "lib/pkgconfig/gnaw-fuzz.pc").exists():
        raise argparse.ArgumentTypeError(f"'{text}' has no lib/pkgconfig/gnaw-fuzz.pc")
    return Installation(match[1] or "gnaw", Path(match[2]).resolve())


def parse_arguments():
    parser = argparse.ArgumentParser(
        prog="tests/bench/run",
        description="Builds gnaw and its peers, measures them and prints tables.",
    )
    positive_int, positive_float = make_positive_parser(int), make_positive_parser(float)
    add = parser.add_argument
    add("suites", nargs="+", choices=SUITES, metavar="SUITE", help=", ".join(SUITES))
    add("--seeds", type=positive_int, help="runs for each median (10; 3 for parsers and scan)")
    add("--first-seed", type=positive_int, default=1, help="the first random seed (1)")
    add("--seconds", type=positive_float, help="the duration or timeout of a run (the suite's own)")
    add("--jobs", type=positive_int, default=len(os.sched_getaffinity(0)),
        help="concurrent runs and compilations (one for each core)")
    add("--match", default="", metavar="REGEX", help="only the matching workloads or measures")
    add("--only-gnaw", action="store_true", help="skip the peers; show executions and CPU time")
    add("--prefix", type=parse_installation, action="append", metavar="[LABEL=]DIRECTORY",
        help="an installed gnaw to measure; repeat it to compare several (this checkout)")
    add("--publish", action="store_true", help="write the results to docs/benchmarks.md")
    add("--build", type=Path, default=SOURCE_DIRECTORY / "build/bench", metavar="DIRECTORY",
        help="where programs, downloads and cached results go (build/bench)")
    add("--clang", default="clang-22", help="the compiler of gnaw and its peers (clang-22)")

    add = parser.add_argument_group("the parsers suite").add_argument
    add("--parsers", type=make_list_parser(parsers.PARSER_SETS), default=["held-out"],
        metavar="LIST", help=f"{', '.join(parsers.PARSER_SETS)} (held-out)")
    add("--engines", type=make_list_parser(parsers.ENGINE_NAMES), metavar="LIST",
        help=f"{', '.join(parsers.ENGINE_NAMES)} (all)")
    add("--corpus", choices=["small", "real"], default="small",
        help="start from one small input, or from the source package's samples (small)")
    add("--sanitizer", choices=["none", "address"], default="none", help="(none)")
    add("--memory", action="store_true", help="add a table of peak memory")
    add("--cached-only", action="store_true", help="report the cached runs, and start none")

    options = parser.parse_args()
    labels = [installation.label for installation in options.prefix or []]
    if len(set(labels)) < len(labels):
        parser.error(f"each --prefix needs its own label, but they are {', '.join(labels)}")
    return options


def main():
    context = Context(parse_arguments())
    status = 0
    for suite in context.options.suites:
        start_time = time.monotonic()
        try:
            section = SUITES[suite](context)
            seconds = time.monotonic() - start_time
            print(f"## {section.name} ({seconds:.0f} s)\n\n{section.text}\n", flush=True)
            if section.chart:
                chart_path = context.build_directory / f"{section.name}.svg"
                chart_path.write_text(section.chart)
                print(f"The chart is {chart_path}.\n")
            if context.options.publish:
                publish_section(section, context.describe_machine())
        except BenchmarkError as error:
            print(f"{suite}: {error}", file=sys.stderr)
            status = 1
    return status
