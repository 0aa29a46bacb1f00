"""Runs and times child processes."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass

LOG_TAIL_BYTES = 1 << 20


class BenchmarkError(Exception):
    """A build or a run failed, so there is no measurement."""


@dataclass
class ProcessResult:
    command: list
    status: int
    timed_out: bool
    seconds: float
    cpu_seconds: float
    peak_megabytes: float
    output: str

    def find_number(self, pattern):
        """Returns the number in the group of the last match of `pattern` in the output."""
        matches = re.findall(pattern, self.output)
        if not matches:
            raise self.make_error(f"printed no match of {pattern!r}")
        return float(matches[-1].replace(",", ""))

    @property
    def execution_count(self):
        return self.find_number(r"number_of_executed_units: *(\d+)")

    def make_error(self, problem):
        return BenchmarkError(f"{shlex.join(self.command)} {problem}:\n{self.output[-2000:]}")

    def require_status(self, *expected):
        if self.status not in expected:
            raise self.make_error(f"exited with status {self.status}, expected one of {expected}")
        return self


def run_checked(command, environment=None, **options):
    """Runs `command`, which must succeed, and returns its standard output."""
    arguments = [str(argument) for argument in command]
    try:
        process = subprocess.run(
            arguments,
            env={**os.environ, **(environment or {})},
            capture_output=True,
            text=True,
            errors="replace",
            check=False,
            **options,
        )
    except OSError as error:
        raise BenchmarkError(error) from error
    if process.returncode != 0:
        output = process.stdout + process.stderr
        raise BenchmarkError(f"{shlex.join(arguments)} failed:\n{output[-4000:]}")
    return process.stdout


def signal_process_group(group_id, signal_number):
    with contextlib.suppress(ProcessLookupError):
        os.killpg(group_id, signal_number)


def run_timed(command, directory, timeout_seconds, environment=None, stop_signal=signal.SIGKILL):
    """Times `command` from start to exit. Its process group gets `stop_signal` at the timeout."""
    arguments = [str(argument) for argument in command]
    with tempfile.TemporaryFile() as log:
        start_time = time.perf_counter()
        process = subprocess.Popen(
            arguments,
            cwd=directory,
            env={**os.environ, "ASAN_OPTIONS": "symbolize=0", **(environment or {})},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            start_new_session=True,
        )
        timer = threading.Timer(timeout_seconds, signal_process_group, (process.pid, stop_signal))
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start_time
        timer.cancel()
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(max(0, log.seek(0, os.SEEK_END) - LOG_TAIL_BYTES))
        output = log.read().decode(errors="replace")
    return ProcessResult(
        command=arguments,
        status=process.returncode,
        timed_out=seconds >= timeout_seconds,
        seconds=seconds,
        cpu_seconds=usage.ru_utime + usage.ru_stime,
        peak_megabytes=usage.ru_maxrss / 1024,
        output=output,
    )
