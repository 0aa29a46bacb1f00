"""What every suite uses: the options, the gnaw installations, and incremental compilation."""

import functools
import os
import platform
import re
import shlex
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from .process import BenchmarkError, run_checked, run_timed

BENCH_DIRECTORY = Path(__file__).resolve().parent.parent
SOURCE_DIRECTORY = BENCH_DIRECTORY.parent.parent
FUZZ_FLAGS = ["-O2", "-g", "-fsanitize=fuzzer,address"]
LIBFUZZER_FLAGS = ["-print_final_stats=1", "-print_funcs=0"]


@dataclass(frozen=True)
class Installation:
    """An installed gnaw. `label` names it in tables and in the names of programs."""

    label: str
    prefix: Path

    def query_package(self, package, *queries):
        environment = {"PKG_CONFIG_PATH": str(self.prefix / "lib/pkgconfig")}
        return shlex.split(run_checked(["pkg-config", *queries, package], environment))

    def get_compile_flags(self):
        return self.query_package("gnaw-test", "--cflags")

    def get_flags(self, package):
        """Returns the compile and link flags of `package`: gnaw-test or gnaw-fuzz."""
        return self.query_package(package, "--cflags", "--libs")


class Context:
    def __init__(self, options):
        self.options = options
        self.build_directory = options.build.resolve()
        self.clang = options.clang
        self.clangxx = "clang++".join(options.clang.rsplit("clang", 1))
        self.build_directory.mkdir(parents=True, exist_ok=True)

    def get_seeds(self, default_count=10):
        first_seed = self.options.first_seed
        return range(first_seed, first_seed + (self.options.seeds or default_count))

    def get_seconds(self, default):
        return self.options.seconds or default

    def is_selected(self, name):
        return bool(re.search(self.options.match, name))

    def select_names(self, names):
        selected = list(filter(self.is_selected, names))
        if not selected:
            raise BenchmarkError(f"--match={self.options.match} matches none of {', '.join(names)}")
        return selected

    def map_parallel(self, function, items):
        with ThreadPoolExecutor(self.options.jobs) as pool:
            return list(pool.map(function, items))

    @functools.cached_property
    def installations(self):
        """The installations that --prefix names, or else this checkout, built and installed."""
        if self.options.prefix:
            return self.options.prefix
        tree, prefix = self.build_directory / "gnaw", self.build_directory / "installed"
        settings = [f"-DCMAKE_C_COMPILER={self.clang}", "-DBUILD_TESTING=OFF"]
        run_checked(["cmake", "-GNinja", "-S", SOURCE_DIRECTORY, "-B", tree, *settings])
        run_checked(["cmake", "--build", tree, "-j", self.options.jobs])
        run_checked(["cmake", "--install", tree, "--prefix", prefix])
        return [Installation("gnaw", prefix)]

    def compile(self, name, command, environment=None, installation=None):
        """Builds the file `name`, unless `command` has run since its inputs last changed.

        The inputs are the Path arguments, the benchmark's headers beside them, and the libraries
        and headers of `installation`."""
        inputs = [argument for argument in command if isinstance(argument, Path)]
        for directory in {path.parent for path in inputs if path.is_relative_to(BENCH_DIRECTORY)}:
            inputs += [*directory.glob("*.h"), *BENCH_DIRECTORY.glob("*.h")]
        if installation:
            name = f"programs/{installation.label}/{name}"
            inputs += installation.prefix.glob("lib/*.a")
            inputs += installation.prefix.glob("include/*.h")
        output, stamp = self.build_directory / name, self.build_directory / f"{name}.command"
        command_line = shlex.join(str(argument) for argument in command)
        is_current = (
            output.exists()
            and stamp.exists()
            and stamp.read_text() == command_line
            and all(path.stat().st_mtime <= stamp.stat().st_mtime for path in inputs)
        )
        if not is_current:
            output.parent.mkdir(parents=True, exist_ok=True)
            stamp.unlink(missing_ok=True)
            run_checked([*command, "-o", output], environment)
            stamp.write_text(command_line)
        return output

    def compile_objects(self, sources, flags):
        def compile_object(source):
            name = f"objects/{source.parent.name}/{source.stem}.o"
            return self.compile(name, [self.clang, *flags, "-c", source])

        return self.map_parallel(compile_object, sources)

    def build_fuzz_program(self, installation, name, inputs, flags=FUZZ_FLAGS):
        command = [self.clang, *flags, *inputs, *installation.get_flags("gnaw-fuzz")]
        return self.compile(name, command, installation=installation)

    def build_test_program(self, installation, name, inputs):
        command = [self.clang, "-O2", *inputs, *installation.get_flags("gnaw-test")]
        return self.compile(name, command, installation=installation)

    def create_temporary_directory(self):
        return tempfile.TemporaryDirectory(dir=self.build_directory, prefix="run-")

    def run(self, command, timeout_seconds, environment=None):
        """Times `command` in an empty directory, and kills it at the timeout."""
        with self.create_temporary_directory() as directory:
            return run_timed(command, directory, timeout_seconds, environment)

    def describe_machine(self):
        model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
        version = run_checked([self.clang, "-dumpversion"]).strip()
        return (
            f"Measured on {len(os.sched_getaffinity(0))} cores of"
            f" {model[1] if model else platform.machine()}, with clang {version}."
        )
