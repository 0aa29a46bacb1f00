"""Downloads the parsers' Debian source packages, and builds their libraries and programs."""

import functools
import re
import shutil
import sys
from dataclasses import dataclass, field

from .context import BENCH_DIRECTORY
from .process import BenchmarkError, run_checked

HARNESS_DIRECTORY = BENCH_DIRECTORY / "parsers"
DEBIAN_KEYRING = "/usr/share/keyrings/debian-archive-keyring.gpg"
COMMON_FLAGS = ["-O2", "-gline-tables-only", "-DFUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION"]
MAX_SEED_COUNT = 200
MAX_SEED_BYTES = 16384


@dataclass(frozen=True)
class Variant:
    """One instrumentation of a library. Without a `compiler`, it uses --clang."""

    name: str
    sanitizer_flags: tuple = ()
    compiler: str = ""
    environment: dict = field(default_factory=dict)


ASAN_FLAGS = ("-fsanitize=address",)
# By --sanitizer. libFuzzer, gnaw and the coverage measurement share the SanitizerCoverage archive.
SANCOV_VARIANTS = {"none": Variant("sancov"), "address": Variant("sancov_asan", ASAN_FLAGS)}
AFL_VARIANTS = {
    "none": Variant("afl", compiler="afl-clang-fast"),
    "address": Variant("afl_asan", ASAN_FLAGS, "afl-clang-fast"),
}
CMPLOG_VARIANT = Variant("cmplog", compiler="afl-clang-fast", environment={"AFL_LLVM_CMPLOG": "1"})


@functools.cache
def prepare_apt(directory):
    """Returns an apt-get command that reads source packages, with its state in `directory`."""
    query = ["apt-get", "indextargets", "--format", "$(REPO_URI) $(RELEASE)"]
    repositories = run_checked([*query, "Label: Debian", "Component: main"]).splitlines()
    if not repositories:
        raise BenchmarkError("apt lists no Debian repository; run apt-get update on Debian")
    for name in "lists/partial", "cache/archives/partial":
        (directory / name).mkdir(parents=True, exist_ok=True)
    # The base release sorts before its -updates and -backports.
    sources_list = directory / "sources.list"
    sources_list.write_text(f"deb-src [signed-by={DEBIAN_KEYRING}] {min(repositories)} main\n")
    command = [
        "apt-get",
        f"-oDir::Etc::SourceList={sources_list}",
        "-oDir::Etc::SourceParts=-",
        f"-oDir::State::Lists={directory / 'lists'}",
        f"-oDir::Cache={directory / 'cache'}",
    ]
    run_checked([*command, "update"])
    return command


class ParserBuild:
    def __init__(self, context, parser):
        self.context = context
        self.parser = parser
        self.directory = context.build_directory / "parsers" / parser.name
        self.harness = HARNESS_DIRECTORY / f"{parser.name}.c"

    @functools.cached_property
    def source_directory(self):
        """The unpacked and configured source package."""
        source, stamp = self.directory / "source", self.directory / "configured"
        if not stamp.exists():
            shutil.rmtree(self.directory, ignore_errors=True)
            self.directory.mkdir(parents=True)
            apt = prepare_apt(self.context.build_directory / "apt")
            run_checked([*apt, "source", "--only-source", self.parser.package], cwd=self.directory)
            next(path for path in self.directory.iterdir() if path.is_dir()).rename(source)
            environment = {"CC": self.context.clang, "CFLAGS": "-O0 -std=gnu17"}
            run_checked(["sh", "-c", self.parser.configure_command], environment, cwd=source)
            stamp.touch()
        return source

    def get_version(self):
        description = next(self.source_directory.parent.glob("*.dsc"))
        return re.search(r"_([\d.]+)", description.name)[1]

    def get_compiler(self, variant):
        return [variant.compiler or self.context.clang, *variant.sanitizer_flags]

    def compile_object(self, variant, name, source, flags):
        includes = [f"-I{self.source_directory / path}" for path in self.parser.include_directories]
        instrumentation = [] if variant.compiler else ["-fsanitize=fuzzer-no-link"]
        command = [*self.get_compiler(variant), *instrumentation, *COMMON_FLAGS, *flags]
        command += [*self.parser.defines, *includes, "-c", source]
        output = f"parsers/{self.parser.name}/{variant.name}/{name}.o"
        return self.context.compile(output, command, variant.environment)

    def build_library(self, variant):
        """Returns the static library, which is compiled once for each variant."""
        archive = self.directory / variant.name / "library.a"
        if not archive.exists():
            print(f"building {self.parser.name} for {variant.name}", file=sys.stderr)
            sources = sorted(self.source_directory.glob(self.parser.source_pattern))
            excluded_sources = self.parser.excluded_sources
            objects = self.context.map_parallel(
                lambda path: self.compile_object(variant, path.stem, path, ["-std=gnu17", "-w"]),
                [each for each in sources if not re.search(excluded_sources, each.name)],
            )
            temporary_path = archive.with_suffix(".tmp")
            run_checked(["ar", "rcs", temporary_path, *objects])
            temporary_path.rename(archive)
        return archive

    def get_link_inputs(self, variant, entry_point="LLVMFuzzerTestOneInput"):
        """Returns the harness, with its function named `entry_point`, and what it links with."""
        library = self.build_library(variant)
        # AFL++ compiles with an older clang, which has no -std=gnu23.
        flags = ["-std=gnu2x", f"-DLLVMFuzzerTestOneInput={entry_point}"]
        # Cached results depend on a hash of the program, which must not depend on the checkout.
        flags.append(f"-ffile-prefix-map={HARNESS_DIRECTORY}=.")
        harness = self.compile_object(variant, entry_point, self.harness, flags)
        return [harness, library, *self.parser.link_flags]

    def build_peer_program(self, variant):
        command = [*self.get_compiler(variant), "-fsanitize=fuzzer", *self.get_link_inputs(variant)]
        name = f"parsers/{self.parser.name}/{variant.name}/fuzzer"
        return self.context.compile(name, command, variant.environment)

    def build_gnaw_program(self, variant, installation, is_property):
        if is_property:
            inputs = [HARNESS_DIRECTORY / "file_property.c"]
            inputs += self.get_link_inputs(variant, "run_harness")
        else:
            inputs = self.get_link_inputs(variant)
        name = f"{self.parser.name}_{variant.name}_{'file' if is_property else 'harness'}"
        flags = ["-O2", "-fsanitize=fuzzer", *variant.sanitizer_flags]
        return self.context.build_fuzz_program(installation, name, inputs, flags)

    def build_edge_counter(self):
        """Returns the program that measures every engine's corpus. It contains no engine."""
        command = [self.context.clang, "-std=gnu23", "-O2", HARNESS_DIRECTORY / "count_edges.c"]
        command += self.get_link_inputs(SANCOV_VARIANTS["none"])
        return self.context.compile(f"parsers/{self.parser.name}/count_edges", command)

    def write_seeds(self, corpus):
        """Returns the directory of the seed inputs of `corpus`: small or real."""
        source, directory = self.source_directory, self.directory / f"seeds_{corpus}"
        if not directory.exists():
            contents = [self.parser.small_seed]
            if corpus == "real":
                unique = dict.fromkeys(self.parser.read_corpus(source))
                contents = [content for content in unique if 0 < len(content) <= MAX_SEED_BYTES]
                contents = contents[::len(contents) // MAX_SEED_COUNT + 1]
            if not contents:
                raise BenchmarkError(f"{source} has no samples for --corpus={corpus}")
            temporary_directory = directory.with_suffix(".tmp")
            temporary_directory.mkdir(exist_ok=True)
            for index, content in enumerate(contents):
                (temporary_directory / f"seed_{index:03}").write_bytes(content)
            temporary_directory.rename(directory)
        return directory
