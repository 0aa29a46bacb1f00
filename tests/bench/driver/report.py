"""Formats tables, and writes them to their sections of docs/benchmarks.md."""

import re
from dataclasses import dataclass

from .context import SOURCE_DIRECTORY
from .process import BenchmarkError

PAGE = SOURCE_DIRECTORY / "docs/benchmarks.md"


@dataclass
class Section:
    """`name` is the section's marker in the page. `summary`, if any, is published for `text`."""

    name: str
    text: str
    summary: str = ""
    chart: str = ""


def format_bold(text):
    return f"**{text}**"


def format_table(rows):
    """Returns a Markdown table that is aligned in a terminal too, with numbers on the right."""
    widths = [max(4, *map(len, column)) for column in zip(*rows)]
    separator = ["-" * widths[0]] + ["-" * (width - 1) + ":" for width in widths[1:]]

    def format_row(row):
        cells = [row[0].ljust(widths[0])] + [c.rjust(w) for c, w in zip(row[1:], widths[1:])]
        return f"| {' | '.join(cells)} |"

    return "\n".join(map(format_row, [rows[0], separator, *rows[1:]]))


def publish_section(section, machine_description):
    """Replaces the text between the section's two markers."""
    body = f"{section.summary or section.text} {machine_description}"
    chart_path = PAGE.with_name(f"benchmarks-{section.name}.svg")
    if section.chart:
        body = f"![Edges against time]({chart_path.name})\n\n{body}"
    start, end = f"<!-- {section.name} -->\n", f"<!-- /{section.name} -->"
    pattern = re.compile(f"{re.escape(start)}.*?{re.escape(end)}", re.DOTALL)
    page, match_count = pattern.subn(lambda _: f"{start}{body}\n{end}", PAGE.read_text())
    if match_count != 1:
        raise BenchmarkError(f"{PAGE} needs one pair of markers: {start.strip()} and {end}")
    PAGE.write_text(page)
    if section.chart:
        chart_path.write_text(section.chart)
