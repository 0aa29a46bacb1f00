"""Edges with a grammar, against libFuzzer with its keywords; and the speed of generation."""

import json
import os
import queue
import re
import zlib
from pathlib import Path
from statistics import median

from .context import BENCH_DIRECTORY
from .parser_build import SANCOV_VARIANTS, ParserBuild
from .parser_catalog import PARSERS
from .parser_engines import LibFuzzer, Trial
from .process import run_checked
from .report import Section, format_table

DIRECTORY = BENCH_DIRECTORY / "grammars"
VARIANT = SANCOV_VARIANTS["none"]
DEFAULT_SECONDS = 60
SPEED_CASE_COUNT = 200_000


def write_dictionary(build):
    """Returns a libFuzzer dictionary of every literal of two or more characters in the grammar."""
    text = re.sub(r"(?m)^//.*", "", (DIRECTORY / f"{build.parser.name}.g4").read_text())
    literals = re.findall(r"\[(?:\\.|[^\]\\])*\]|'((?:\\.|[^'\\])+)'", text)
    words = sorted({word for word in literals if len(word) > 1 and "\\" not in word})
    path = build.directory / "keywords.dict"
    path.write_text("".join(f"{json.dumps(word)}\n" for word in words))
    return path


def build_grammar_program(context, build, installation):
    name = build.parser.name
    grammar = DIRECTORY / f"{name}.g4"
    inputs = [DIRECTORY / "grammar_property.c", *build.get_link_inputs(VARIANT, "run_harness")]
    flags = ["-O2", "-std=gnu23", "-fsanitize=fuzzer", f'-DGRAMMAR="{grammar}"']
    # A changed command line rebuilds the program.
    flags.append(f"-DGRAMMAR_CHECKSUM={zlib.crc32(grammar.read_bytes())}")
    return context.build_fuzz_program(installation, f"{name}_grammar", inputs, flags)


def count_edges(trial, engine, edge_counter, has_grammar):
    """Fuzzes, and returns the edges of the final corpus. A grammar run has no seed inputs."""
    corpus = engine.prepare_corpus(trial)
    texts = trial.directory / "texts"
    texts.mkdir()
    if has_grammar:
        trial.seed_directory = texts
    engine.fuzz(trial)
    if has_grammar:
        run_checked([trial.programs[0], "-runs=0", corpus], {"SAVE_SENTENCES": "1"}, cwd=texts)
    else:
        for index, path in enumerate([*trial.seed_directory.iterdir(), *corpus.iterdir()]):
            os.symlink(path, texts / str(index))
    return int(run_checked([edge_counter, texts, len(list(texts.iterdir()))]).split()[-1])


def measure_speed(context, installation):
    inputs = [DIRECTORY / "json_speed.c", f"-DCASE_COUNT={SPEED_CASE_COUNT}"]
    program = context.build_test_program(installation, "json_speed", inputs)
    size_path = program.with_suffix(".size")
    command = [program, f"--cases={SPEED_CASE_COUNT}", "--seed=1"]
    result = context.run(command, 600, {"SIZE_PATH": str(size_path)}).require_status(0)
    size = size_path.read_text()
    rate = SPEED_CASE_COUNT / result.cpu_seconds
    return f"{installation.label} generates {rate:,.0f} JSON sentences per second, of {size} bytes."


def run_suite(context):
    seconds = context.get_seconds(DEFAULT_SECONDS)
    names = context.select_names(sorted(path.stem for path in DIRECTORY.glob("*.g4")))
    cores = queue.SimpleQueue()
    for core in sorted(os.sched_getaffinity(0))[:context.options.jobs]:
        cores.put(core)
    runs = []
    for build in (ParserBuild(context, parser) for parser in PARSERS if parser.name in names):
        peer = LibFuzzer("libFuzzer with keywords", (f"-dict={write_dictionary(build)}",))
        programs = {} if context.options.only_gnaw else {peer: build.build_peer_program(VARIANT)}
        for each in context.installations:
            programs[LibFuzzer(each.label)] = build_grammar_program(context, build, each)
        shared = build.parser.name, build.write_seeds("small"), build.build_edge_counter()
        runs += [
            (*shared, engine, program, engine != peer, seed)
            for seed in context.get_seeds(3)
            for engine, program in programs.items()
        ]

    def execute_run(run):
        _, seed_directory, edge_counter, engine, program, has_grammar, seed = run
        core = cores.get()
        try:
            with context.create_temporary_directory() as directory:
                trial = Trial(Path(directory), [program], seed_directory, seed, seconds, core)
                return count_edges(trial, engine, edge_counter, has_grammar)
        finally:
            cores.put(core)

    counts = {}
    for (name, _, _, engine, *_), count in zip(runs, context.map_parallel(execute_run, runs)):
        counts.setdefault(engine.label, {}).setdefault(name, []).append(count)
    rows = [[label, *(f"{median(row[n]):,.0f}" for n in names)] for label, row in counts.items()]
    speeds = " ".join(measure_speed(context, each) for each in context.installations)
    conditions = f"Runs of {seconds:g} s; seeds: {len(context.get_seeds(3))}. {speeds}"
    return Section("grammars", f"{format_table([['edges', *names], *rows])}\n\n{conditions}")
