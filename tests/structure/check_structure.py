#!/usr/bin/env python3
"""Checks the structure of runtime/ and harness/. Needs no build.

Reports includes that layers.txt forbids, include cycles (x.c and x.h count as one file), struct,
union and enum tags with two definitions, and functions declared in another file's header.
"""

import argparse
import re
import sys
from collections import defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from posixpath import normpath

SOURCE_ROOTS = ("runtime", "harness")
# Sources for the user's project, which are not compiled into gnaw.
EXCLUDED_DIRECTORY = "tool/templates/"
PUBLIC_LAYER = "include"
# Interfaces whose functions are defined in several source files.
INTERFACE_HEADERS = ("include/", "api/extension.h", "tool/commands.h")

COMMENT_OR_LITERAL = re.compile(
    r"""^\#\s*include[^\n]*|/\*.*?\*/|//[^\n]*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])+'""",
    re.S | re.M,
)
INCLUDE = re.compile(r'^#\s*include\s*"([^"]+)"', re.M)
TAG_DEFINITION = re.compile(
    r"\b(?:struct|union|enum)\s+(?:\[\[.*?\]\]\s*)*(\w+)\s*(?::[\w\s]+)?\{"
)
FUNCTION = re.compile(r"^(?!\s|#|.*\b(?:static|typedef)\b)[^(=;\n]*?\b(\w+)\([^;{]*([;{])", re.M)


@dataclass(frozen=True)
class Source:
    """A C file. `path` is relative to the repository; `code` has no comments or literals."""

    path: str
    code: str

    def format_location(self, match: re.Match[str]) -> str:
        line_number = self.code.count("\n", 0, match.start()) + 1
        return f"{self.path}:{line_number}"


Sources = dict[str, Source]
Layers = dict[str, list[str]]


def strip_comments_and_literals(text: str) -> str:
    """Keeps line numbers and #include lines."""
    return COMMENT_OR_LITERAL.sub(
        lambda match: match[0] if match[0][0] == "#" else "\n" * match[0].count("\n"), text
    )


def read_sources(repository: Path) -> Sources:
    """Returns the C files, keyed by the name that #include uses."""
    sources = {}
    for root in SOURCE_ROOTS:
        for path in sorted((repository / root).rglob("*.[ch]")):
            name = path.relative_to(repository / root).as_posix()
            if not name.startswith(EXCLUDED_DIRECTORY):
                code = strip_comments_and_literals(path.read_text(encoding="utf-8"))
                sources[name] = Source(f"{root}/{name}", code)
    return sources


def read_layers(path: Path) -> Layers:
    rows = (line.partition("#")[0].partition(":") for line in path.read_text().splitlines())
    return {layer: dependencies.split() for layer, colon, dependencies in rows if colon}


def find_includes(sources: Sources, name: str) -> Iterator[tuple[str, re.Match[str]]]:
    """Yields each of gnaw's headers that `name` includes, with its #include line."""
    for match in INCLUDE.finditer(sources[name].code):
        for directory in (PurePosixPath(name).parent, ".", PUBLIC_LAYER):
            header = normpath(f"{directory}/{match[1]}")
            if header in sources:
                yield header, match
                break


def find_reachable(start: str, get_successors: Callable[[str], Iterable[str]]) -> dict[str, str]:
    """Maps each node reachable from `start` to its predecessor on a shortest path."""
    predecessors: dict[str, str] = {}
    queue = deque([start])
    while queue:
        node = queue.popleft()
        for successor in get_successors(node):
            if successor not in predecessors:
                predecessors[successor] = node
                queue.append(successor)
    return predecessors


def find_layer(layers: Layers, name: str) -> str | None:
    return next((str(path) for path in PurePosixPath(name).parents if str(path) in layers), None)


def check_layers(sources: Sources, layers: Layers) -> Iterator[str]:
    def get_dependencies(name: str) -> list[str]:
        if name in sources:
            return [header for header, _ in find_includes(sources, name)]
        return layers.get(name, [])

    for name, source in sources.items():
        layer = find_layer(layers, name)
        if layer is None:
            yield f"{source.path}: its directory has no row in layers.txt"
            continue
        allowed = {layer, PUBLIC_LAYER, *find_reachable(layer, get_dependencies)}
        if layer != PUBLIC_LAYER:
            allowed.add("base")
        for header, match in find_includes(sources, name):
            if header not in allowed and find_layer(layers, header) not in allowed:
                yield f"{source.format_location(match)}: layer {layer} may not include {header}"


def check_cycles(sources: Sources) -> Iterator[str]:
    """Yields the shortest cycle through each file, once."""
    graph: dict[str, list[str]] = defaultdict(list)
    for name, source in sources.items():
        headers = (sources[header].path[:-2] for header, _ in find_includes(sources, name))
        graph[source.path[:-2]] += (stem for stem in headers if stem != source.path[:-2])
    reported = set()
    for start in list(graph):
        predecessors = find_reachable(start, graph.__getitem__)
        if start in predecessors:
            cycle = [predecessors[start]]
            while cycle[0] != start:
                cycle.insert(0, predecessors[cycle[0]])
            if frozenset(cycle) not in reported:
                reported.add(frozenset(cycle))
                yield "include cycle: " + " -> ".join([*cycle, start])


def check_tags(sources: Sources) -> Iterator[str]:
    locations = defaultdict(list)
    for source in sources.values():
        for match in TAG_DEFINITION.finditer(source.code):
            locations[match[1]].append(source.format_location(match))
    for tag, definitions in locations.items():
        if len(definitions) > 1:
            yield f"duplicate tag {tag}: " + ", ".join(definitions)


def check_declarations(sources: Sources) -> Iterator[str]:
    """A header that declares another file's functions would hide a cycle from check_cycles."""
    declaring_headers = defaultdict(set)
    for name, source in sources.items():
        if name.endswith(".h") and not name.startswith(INTERFACE_HEADERS):
            for function, terminator in FUNCTION.findall(source.code):
                if terminator == ";" and not function.startswith(("_", "LLVMFuzzer")):
                    declaring_headers[function].add(source.path)
    for source in sources.values():
        own_header = source.path[:-1] + "h"
        headers = set()
        for function, terminator in FUNCTION.findall(source.code):
            if terminator == "{":
                headers |= declaring_headers[function] - {own_header}
        for header in sorted(headers):
            yield f"{source.path}: declare its functions in its own header, not in {header}"


def main() -> int:
    script_directory = Path(__file__).resolve().parent
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", help="report only errors that name one of these paths")
    parser.add_argument("--repository", type=Path, default=script_directory.parents[1])
    parser.add_argument("--layers", type=Path, default=script_directory / "layers.txt")
    arguments = parser.parse_args()

    sources = read_sources(arguments.repository)
    if not sources:
        parser.error(f"no C files under runtime/ or harness/ of {arguments.repository}")
    errors = [
        *check_layers(sources, read_layers(arguments.layers)),
        *check_cycles(sources),
        *check_tags(sources),
        *check_declarations(sources),
    ]
    errors = [error for error in errors if any(path in error for path in arguments.paths or [""])]
    print("\n".join(errors) or f"{len(sources)} files checked")
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
