"""Runs one engine on one parser, and measures its edges against time."""

import bisect
import itertools
import os
import shutil
import signal
import time
from dataclasses import dataclass
from pathlib import Path

from .context import Installation
from .corpus_recorder import record_corpus
from .parser_build import AFL_VARIANTS, CMPLOG_VARIANT, SANCOV_VARIANTS
from .process import run_checked, run_timed

INPUT_TIMEOUT_SECONDS = 1
# OSS-Fuzz's quarantine size. The default adds hundreds of MB, depending on the sizes of the inputs.
ASAN_OPTIONS = "symbolize=0:quarantine_size_mb=10"
AFL_ENVIRONMENT = {
    "AFL_NO_UI": "1",
    "AFL_NO_AFFINITY": "1",
    "AFL_SKIP_CPUFREQ": "1",
    "AFL_I_DONT_CARE_ABOUT_MISSING_CRASHES": "1",
    "ASAN_OPTIONS": f"{ASAN_OPTIONS}:abort_on_error=1:detect_leaks=0",
}
ARTIFACT_PREFIXES = ("crash-", "leak-", "oom-", "timeout-")


@dataclass
class Trial:
    """One run: its working directory, its inputs and its limits."""

    directory: Path
    programs: list
    seed_directory: Path
    seed: int
    seconds: float
    core: int

    @property
    def max_seconds(self):
        """The engine's own time limit, which ends it if the driver was killed."""
        return round(self.seconds) + 30

    def run(self, command, timeout_seconds, environment=None, stop_signal=signal.SIGKILL):
        environment = {"ASAN_OPTIONS": ASAN_OPTIONS, **(environment or {})}
        pinned = ["taskset", "-c", self.core, *command]
        return run_timed(pinned, self.directory, timeout_seconds, environment, stop_signal)


@dataclass
class Measurement:
    """`timeline` has a (seconds, edge count) pair for the seeds and for each later increase."""

    timeline: list
    peak_megabytes: float
    failure_count: int

    def count_edges(self, seconds):
        index = bisect.bisect_right(self.timeline, seconds, key=lambda point: point[0])
        return self.timeline[index - 1][1]


@dataclass(frozen=True)
class LibFuzzer:
    label: str
    flags: tuple = ()

    def build_programs(self, build, sanitizer):
        return [build.build_peer_program(SANCOV_VARIANTS[sanitizer])]

    def prepare_corpus(self, trial):
        """Returns the directory to which the engine adds inputs."""
        (trial.directory / "found").mkdir()
        return trial.directory / "found"

    def fuzz(self, trial):
        """Restarts the program after each failure. Returns its results and the failing inputs."""
        artifacts = trial.directory / "artifacts"
        artifacts.mkdir()
        command = [trial.programs[0], *self.flags, "-print_funcs=0"]
        command += [f"-max_total_time={trial.max_seconds}"]
        command += [f"-timeout={INPUT_TIMEOUT_SECONDS}", f"-artifact_prefix={artifacts}/"]
        deadline, results = time.monotonic() + trial.seconds, []
        for seed in itertools.count(trial.seed, 1 << 16):
            arguments = [f"-seed={seed}", "found", trial.seed_directory]
            results.append(trial.run([*command, *arguments], max(0, deadline - time.monotonic())))
            failures = [p for p in artifacts.iterdir() if p.name.startswith(ARTIFACT_PREFIXES)]
            if results[-1].timed_out:
                return results, failures
            if "Test unit written to" not in results[-1].output:
                raise results[-1].make_error("exited early without a failing input")
            # An input that fails only sometimes may be in the corpus, and fail every restart.
            for path in failures:
                (trial.directory / "found" / path.name.split("-")[1]).unlink(missing_ok=True)


@dataclass(frozen=True)
class AflPlusPlus:
    label: str

    def build_programs(self, build, sanitizer):
        return [build.build_peer_program(v) for v in (AFL_VARIANTS[sanitizer], CMPLOG_VARIANT)]

    def prepare_corpus(self, trial):
        return trial.directory / "output/default/queue"

    def fuzz(self, trial):
        program, cmplog_program = trial.programs
        command = ["afl-fuzz", "-i", trial.seed_directory, "-o", "output", "-s", trial.seed]
        command += ["-t", f"{1000 * INPUT_TIMEOUT_SECONDS}+", "-V", trial.max_seconds]
        command += ["-c", cmplog_program, "--", program]
        result = trial.run(command, trial.seconds, AFL_ENVIRONMENT, signal.SIGINT)
        if not result.timed_out:
            raise result.make_error("exited early")
        return [result], list(trial.directory.glob("output/default/[ch]*/id:*"))


@dataclass(frozen=True, kw_only=True)
class UnsupervisedGnaw(LibFuzzer):
    installation: Installation
    is_property: bool

    def build_programs(self, build, sanitizer):
        variant = SANCOV_VARIANTS[sanitizer]
        return [build.build_gnaw_program(variant, self.installation, self.is_property)]


class SupervisedGnaw(UnsupervisedGnaw):
    def prepare_corpus(self, trial):
        # A harness has a flat corpus; a property has a subdirectory.
        corpus = trial.directory / ("corpus/parses" if self.is_property else "corpus")
        shutil.copytree(trial.seed_directory, corpus)
        property_name = "parses" if self.is_property else "LLVMFuzzerTestOneInput"
        work = trial.directory / "work" / property_name
        work.mkdir(parents=True)
        return work

    def fuzz(self, trial):
        command = [trial.programs[0], "--corpus=corpus", "--work=work", f"--seed={trial.seed}"]
        command += [f"--time={trial.seconds}", f"--timeout={INPUT_TIMEOUT_SECONDS}"]
        result = trial.run([*command, "--keep-going", "--no-shrink"], trial.max_seconds)
        if not result.timed_out:
            result.require_status(0, 1)
            if result.seconds < trial.seconds:
                raise result.make_error("exited early")
        return [result], list(trial.directory.glob("corpus/**/*.case"))


PEERS = {
    "libfuzzer": LibFuzzer("libFuzzer"),
    "value-profile": LibFuzzer("value profile", ("-use_value_profile=1",)),
    "afl": AflPlusPlus("AFL++"),
}
# The class, the label and is_property of each way to run gnaw.
GNAW_MODES = {
    "harness": (UnsupervisedGnaw, "harness", False),
    "harness-supervised": (SupervisedGnaw, "harness, supervised", False),
    "file": (UnsupervisedGnaw, "gnaw_file", True),
    "file-supervised": (SupervisedGnaw, "gnaw_file, supervised", True),
}


def make_gnaw_engine(mode, installation):
    engine_class, label, is_property = GNAW_MODES[mode]
    return engine_class(
        f"{installation.label}: {label}", installation=installation, is_property=is_property
    )


def replay_inputs(trial, edge_counter, timed_inputs):
    """Returns the timeline of `timed_inputs`, which are (seconds, path) pairs in order."""
    directory = trial.directory / "ordered"
    directory.mkdir()
    for index, (_, path) in enumerate(timed_inputs):
        os.symlink(path, directory / str(index))
    command = ["taskset", "-c", trial.core, edge_counter, directory, len(timed_inputs)]
    edge_counts = map(int, run_checked(command).split())
    counts_by_time = dict(zip((seconds for seconds, _ in timed_inputs), edge_counts, strict=True))
    groups = itertools.groupby(counts_by_time.items(), key=lambda point: point[1])
    return [next(points) for _, points in groups]


def measure_engine(engine, trial, edge_counter, failure_directory):
    """Fuzzes for trial.seconds, and copies any failing inputs to `failure_directory`."""
    recorded = trial.directory / "recorded"
    with record_corpus(engine.prepare_corpus(trial), recorded):
        start_time = time.time()
        results, failures = engine.fuzz(trial)
    for path in failures:
        failure_directory.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, failure_directory)
    found = sorted((path.stat().st_mtime - start_time, path) for path in recorded.iterdir())
    timed_inputs = [(0, path) for path in sorted(trial.seed_directory.iterdir())]
    timed_inputs += [(max(0.001, round(t, 3)), path) for t, path in found if t <= trial.seconds]
    return Measurement(
        timeline=replay_inputs(trial, edge_counter, timed_inputs),
        peak_megabytes=max(result.peak_megabytes for result in results),
        failure_count=len(failures),
    )
