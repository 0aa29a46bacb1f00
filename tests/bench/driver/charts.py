"""SVG line charts of edges against time."""

import math
from xml.sax.saxutils import escape

COLORS = ["#57606a", "#9a6700", "#cf222e", "#0969da", "#1a7f37", "#8250df", "#1b9aaa", "#bf3989"]
COLUMN_COUNT = 2
PANEL_WIDTH, PANEL_HEIGHT = 400, 240
MARGIN_LEFT, MARGIN_TOP, PLOT_WIDTH, PLOT_HEIGHT = 56, 28, 324, 176
LEGEND_ROW_HEIGHT = 18


def draw_text(x, y, text, anchor="start"):
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(text)}</text>'


def draw_line(points, style='stroke="#d8dee4"'):
    coordinates = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
    return f'<polyline points="{coordinates}" fill="none" {style}/>'


def draw_panel(title, times, series, styles):
    """Draws `series`, {label: edge count at each of `times`}, on a logarithmic time axis."""
    max_count = max(1, *(max(counts) for counts in series.values()))
    magnitude = 10 ** math.floor(math.log10(max_count))
    step = next(s for s in (0.2, 0.5, 1, 2) if max_count <= 5 * s * magnitude) * magnitude
    tick_count = math.ceil(max_count / step)

    def get_x(seconds):
        return MARGIN_LEFT + PLOT_WIDTH * math.log(seconds / times[0], times[-1] / times[0])

    def get_y(count):
        return MARGIN_TOP + PLOT_HEIGHT * (1 - count / (step * tick_count))

    elements = [draw_text(MARGIN_LEFT, MARGIN_TOP - 10, f"{title}: edges")]
    for count in (step * tick for tick in range(tick_count + 1)):
        elements.append(draw_line([(get_x(t), get_y(count)) for t in (times[0], times[-1])]))
        elements.append(draw_text(MARGIN_LEFT - 6, get_y(count) + 4, f"{count:,.0f}", "end"))
    for power in range(math.ceil(math.log10(times[0])), math.floor(math.log10(times[-1])) + 1):
        x = get_x(10**power)
        elements.append(draw_line([(x, MARGIN_TOP), (x, get_y(0))]))
        elements.append(draw_text(x, get_y(0) + 15, f"{10**power:g} s", "middle"))
    for label, counts in series.items():
        elements.append(draw_line(zip(map(get_x, times), map(get_y, counts)), styles[label]))
    return elements


def draw_line_charts(times, panels, dashed_labels):
    """Returns an SVG document with a legend, and a chart for each {title: series} of `panels`."""
    labels = list(next(iter(panels.values())))
    styles = {
        label: f'stroke="{COLORS[index % len(COLORS)]}" stroke-width="1.6"'
        + (' stroke-dasharray="5 3"' if label in dashed_labels else "")
        for index, label in enumerate(labels)
    }
    legend_height = LEGEND_ROW_HEIGHT * math.ceil(len(labels) / 3) + 10
    width = PANEL_WIDTH * COLUMN_COUNT
    height = legend_height + PANEL_HEIGHT * math.ceil(len(panels) / COLUMN_COUNT)
    elements = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}"'
        ' font-family="sans-serif" font-size="12" fill="#1f2328">',
        f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
    ]
    for index, label in enumerate(labels):
        x, y = MARGIN_LEFT + 240 * (index % 3), LEGEND_ROW_HEIGHT * (index // 3 + 1)
        elements.append(draw_line([(x, y - 4), (x + 24, y - 4)], styles[label]))
        elements.append(draw_text(x + 30, y, label))
    for index, (title, series) in enumerate(panels.items()):
        row, column = divmod(index, COLUMN_COUNT)
        offset = f"{PANEL_WIDTH * column} {legend_height + PANEL_HEIGHT * row}"
        panel = draw_panel(title, times, series, styles)
        elements += [f'<g transform="translate({offset})">', *panel, "</g>"]
    return "\n".join([*elements, "</svg>\n"])
