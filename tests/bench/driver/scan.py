"""The time of `gnaw scan` on the scan tests' fixtures, and on ten copies of one."""

import json
import re
from pathlib import Path
from statistics import median

from .context import SOURCE_DIRECTORY
from .report import Section, format_table

FIXTURE_DIRECTORY = SOURCE_DIRECTORY / "tests/e2e/scan/fixture"
FIXTURE_NAMES = ("sampler", "textkit", "Geo", "wire")
TIMEOUT_SECONDS = 600


def get_fixture_files(name):
    return [FIXTURE_DIRECTORY / f"{name}.{suffix}" for suffix in "hc"]


def write_renamed_copies(directory):
    """Writes ten copies of the wire fixture, each with its own identifiers."""
    for copy in range(10):
        for path in get_fixture_files("wire"):
            text = re.sub(r"\b(wire|WIRE)\B", rf"\g<1>{copy}", path.read_text())
            output = directory / f"wire{copy}{path.suffix}"
            output.write_text(text.replace("wire.h", f"wire{copy}.h"))
    return sorted(directory.iterdir())


def run_suite(context):
    seeds = context.get_seeds(3)
    rows = [["library", "scanned", "skipped", "findings", "seconds"]]
    with context.create_temporary_directory() as directory:
        libraries = {name: get_fixture_files(name) for name in FIXTURE_NAMES}
        libraries["wire, ten copies"] = write_renamed_copies(Path(directory))
        report_path = Path(directory, "report.json")
        for name in context.select_names(libraries):
            for each in context.installations:
                command = [each.prefix / "bin/gnaw", "scan", f"--json={report_path}"]
                runs = [context.run([*command, *libraries[name]], TIMEOUT_SECONDS) for _ in seeds]
                seconds = median(run.require_status(0, 1).seconds for run in runs)
                report = json.loads(report_path.read_text())
                counts = [str(len(report[key])) for key in ("scanned", "skipped", "findings")]
                label = f"{name} ({each.label})" if context.installations[1:] else name
                rows.append([label, *counts, f"{seconds:.1f}"])
    return Section("scan", f"{format_table(rows)}\n\nRuns: {len(seeds)}.")
