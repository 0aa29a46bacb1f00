"""Edge coverage of real parsers against time: gnaw, libFuzzer and AFL++."""

import dataclasses
import hashlib
import json
import math
import os
import queue
import sys
from pathlib import Path
from statistics import geometric_mean, median

from .charts import draw_line_charts
from .parser_build import ParserBuild
from .parser_catalog import PARSERS
from .parser_engines import GNAW_MODES, PEERS, Measurement, Trial, make_gnaw_engine, measure_engine
from .process import BenchmarkError
from .report import Section, format_bold, format_table

PARSER_SETS = {
    "tuning": [parser.name for parser in PARSERS if not parser.is_held_out],
    "held-out": [parser.name for parser in PARSERS if parser.is_held_out],
    **{parser.name: [parser.name] for parser in PARSERS},
}
ENGINE_NAMES = [*PEERS, *GNAW_MODES]
DEFAULT_SECONDS = 60
# A shorter time to the peer's coverage counts as this, since it is within the timestamps' error.
MIN_SECONDS = 0.01


def select_engines(context):
    names = context.options.engines or (GNAW_MODES if context.options.only_gnaw else ENGINE_NAMES)
    engines = [PEERS[name] for name in PEERS if name in names]
    for mode in GNAW_MODES:
        if mode in names:
            engines += [make_gnaw_engine(mode, each) for each in context.installations]
    return engines


def hash_files(paths):
    digest = hashlib.sha256()
    for path in paths:
        digest.update(path.read_bytes())
    return digest.hexdigest()[:12]


def collect_measurements(context, builds, engines, seconds):
    """Returns {(parser name, engine label): measurements}. Each run is cached in a file, whose
    name has the run's settings and a hash of its programs."""
    options = context.options
    cores = queue.SimpleQueue()
    for core in sorted(os.sched_getaffinity(0))[:options.jobs]:
        cores.put(core)
    runs = []
    for build in builds:
        edge_counter = build.build_edge_counter()
        seed_directory = build.write_seeds(options.corpus)
        for engine in engines:
            programs = engine.build_programs(build, options.sanitizer)
            digest = hash_files([*programs, *sorted(seed_directory.iterdir())])
            for seed in context.get_seeds(3):
                trial = Trial(None, programs, seed_directory, seed, seconds, None)
                name = f"{engine.label} {options.sanitizer} {options.corpus} {seconds:g}s {seed}"
                name = "_".join(name.replace(":", "").replace(",", "").split())
                path = build.directory / "results" / f"{name}_{digest}.json"
                runs.append((build.parser.name, engine, trial, edge_counter, path))

    def execute_run(run):
        parser_name, engine, trial, edge_counter, path = run
        core = cores.get()
        try:
            with context.create_temporary_directory() as directory:
                trial = dataclasses.replace(trial, directory=Path(directory), core=core)
                result = measure_engine(engine, trial, edge_counter, path.with_suffix(".failures"))
        finally:
            cores.put(core)
        path.parent.mkdir(exist_ok=True)
        path.with_suffix(".tmp").write_text(json.dumps(vars(result)))
        path.with_suffix(".tmp").rename(path)
        print(
            f"{parser_name}, {engine.label}, seed {trial.seed}: {result.timeline[-1][1]} edges,"
            f" {result.failure_count} failing inputs",
            file=sys.stderr,
        )

    # Seed by seed, so that an interrupted selection has results for every parser and engine.
    pending = sorted((run for run in runs if not run[-1].exists()), key=lambda run: run[2].seed)
    print(f"{len(runs) - len(pending)} of {len(runs)} runs are cached", file=sys.stderr)
    if not options.cached_only:
        context.map_parallel(execute_run, pending)
    measurements = {}
    for parser_name, engine, _, _, path in runs:
        if path.exists():
            measurement = Measurement(**json.loads(path.read_text()))
            measurements.setdefault((parser_name, engine.label), []).append(measurement)
    return measurements


class Comparison:
    """The tables and the chart of one set of measurements. Each figure is a median over seeds."""

    def __init__(self, measurements, parser_names, labels, seconds):
        self.measurements = measurements
        self.parser_names = parser_names
        self.labels = labels
        self.seconds = seconds
        self.peer_labels = [peer.label for peer in PEERS.values() if peer.label in labels]
        self.gnaw_labels = [label for label in labels if label not in self.peer_labels]

    def count_edges(self, name, label, seconds):
        return median(run.count_edges(seconds) for run in self.measurements[name, label])

    def count_best_peer_edges(self, name):
        return max(self.count_edges(name, label, self.seconds) for label in self.peer_labels)

    def find_seconds_to_best_peer(self, name, label):
        target = self.count_best_peer_edges(name)
        return median(
            next((max(t, MIN_SECONDS) for t, edges in run.timeline if edges >= target), math.inf)
            for run in self.measurements[name, label]
        )

    def format_edge_table(self):
        header = ["edges", *self.parser_names]
        seed_counts = [self.count_edges(name, self.labels[0], 0) for name in self.parser_names]
        rows = [["seed inputs", *(f"{count:,.0f}" for count in seed_counts)]]
        for label in self.labels:
            counts = [self.count_edges(name, label, self.seconds) for name in self.parser_names]
            rows.append([label, *(f"{count:,.0f}" for count in counts)])
        if self.peer_labels:
            header.append("ratio to the best peer")
            for row, label in zip(rows, [None, *self.labels]):
                ratio = geometric_mean(
                    self.count_edges(name, label or self.labels[0], self.seconds if label else 0)
                    / self.count_best_peer_edges(name)
                    for name in self.parser_names
                )
                row.append(format_bold(f"{ratio:.2f}"))
        return format_table([header, *rows])

    def format_time_table(self):
        rows = [["seconds to the best peer's final edges", *self.parser_names, "times sooner"]]
        for label in self.gnaw_labels:
            times = [self.find_seconds_to_best_peer(name, label) for name in self.parser_names]
            cells = [f"{t:.2f}" if t < math.inf else f"> {self.seconds:g}" for t in times]
            speedup = self.seconds / geometric_mean(min(t, self.seconds) for t in times)
            bound = "< " if math.inf in times else ""
            rows.append([label, *cells, format_bold(f"{bound}{speedup:.1f}")])
        return format_table(rows)

    def format_memory_table(self):
        rows = [["peak resident memory, MB", *self.parser_names]]
        for label in self.labels:
            runs = [self.measurements[name, label] for name in self.parser_names]
            peaks = [median(run.peak_megabytes for run in each) for each in runs]
            rows.append([label, *(f"{peak:,.0f}" for peak in peaks)])
        return format_table(rows)

    def draw_chart(self):
        first_time = self.seconds / 1000
        times = [first_time * 1000 ** (step / 60) for step in range(61)]
        panels = {
            name: {each: [self.count_edges(name, each, t) for t in times] for each in self.labels}
            for name in self.parser_names
        }
        return draw_line_charts(times, panels, self.peer_labels)


def run_suite(context):
    options = context.options
    seconds = context.get_seconds(DEFAULT_SECONDS)
    if options.jobs > len(os.sched_getaffinity(0)):
        raise BenchmarkError(f"--jobs={options.jobs} exceeds the number of cores")
    names = [name for group in options.parsers for name in PARSER_SETS[group]]
    builds = [ParserBuild(context, parser) for parser in PARSERS if parser.name in names]
    engines = select_engines(context)
    measurements = collect_measurements(context, builds, engines, seconds)
    labels = [engine.label for engine in engines]
    builds = [b for b in builds if all((b.parser.name, label) in measurements for label in labels)]
    if not builds:
        raise BenchmarkError("no selected parser has a cached run of every selected engine")

    comparison = Comparison(measurements, [build.parser.name for build in builds], labels, seconds)
    tables = [comparison.format_edge_table()]
    if comparison.peer_labels and comparison.gnaw_labels:
        tables.append(comparison.format_time_table())
    if options.memory:
        tables.append(comparison.format_memory_table())
    seed_count = min(len(measurements[b.parser.name, label]) for b in builds for label in labels)
    versions = ", ".join(f"{build.parser.name} {build.get_version()}" for build in builds)
    conditions = f"Runs of {seconds:g} s; seeds: {seed_count}; {versions}."
    name_parts = ["parsers", *options.parsers, options.corpus]
    name_parts += ["asan"] if options.sanitizer == "address" else []
    name_parts += ["long"] if seconds > DEFAULT_SECONDS else []
    return Section(
        name="-".join(name_parts),
        text="\n\n".join([*tables, conditions]),
        chart=comparison.draw_chart(),
    )
