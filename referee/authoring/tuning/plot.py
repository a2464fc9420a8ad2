"""The course of a search as an SVG picture, with a chart for each parameter."""

import math
from html import escape

from referee.inputs.text import printable
from referee.stats.spsa import Spsa

_CHART_WIDTH, _CHART_HEIGHT = 560, 160
_LEFT, _RIGHT, _ABOVE, _BELOW = 90, 40, 40, 44
_HEADER = 66
_MOST_IN_ONE_COLUMN = 4
_STYLE = """
text { font: 13px sans-serif; fill: #222 }
.title { font-size: 17px; font-weight: bold }
.name { font-weight: bold }
.grid { stroke: #ddd }
.course { fill: none; stroke: #1f5fa8; stroke-width: 2; stroke-linejoin: round }
.best { stroke: #b34700; stroke-width: 1.5; stroke-dasharray: 6 4 }
"""


def plot_course(bot: str, spsa: Spsa) -> str:
    columns = 1 if len(spsa.ranges) <= _MOST_IN_ONE_COLUMN else 2
    cell_width, cell_height = _LEFT + _CHART_WIDTH + _RIGHT, _ABOVE + _CHART_HEIGHT + _BELOW
    width, height = columns * cell_width, _HEADER + math.ceil(len(spsa.ranges) / columns) * cell_height
    title = escape(f"Tuning {printable(bot)}: {spsa.played:,} of {spsa.pairs:,} pairs")
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img">',
        f"<title>{title}</title><style>{_STYLE}</style>",
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text class="title" x="{_LEFT}" y="30">{title}</text>',
        f'<path class="course" d="M{_LEFT} 50h30"/><text x="{_LEFT + 38}" y="54">course</text>',
        f'<path class="best" d="M{_LEFT + 110} 50h30"/>'
        f'<text x="{_LEFT + 148}" y="54">tuned value: the mean of the later half</text>',
    ]
    for index, (name, best) in enumerate(spsa.best.items()):
        row, column = divmod(index, columns)
        left, top = column * cell_width + _LEFT, _HEADER + row * cell_height + _ABOVE
        parts += [f'<g transform="translate({left} {top})">', *_chart(spsa, name, best), "</g>"]
    return "\n".join([*parts, "</svg>\n"])


def _chart(spsa: Spsa, name: str, best: float) -> list[str]:
    """Its height is the parameter's whole range, so that noise looks as small as it is."""
    limits, start = spsa.ranges[name], spsa.course[0][1][name]

    def x(pairs: float) -> float:
        return round(_CHART_WIDTH * pairs / spsa.pairs, 1)

    def y(value: float) -> float:
        return round(_CHART_HEIGHT * (1 - limits.share_of(value)), 1)

    parts = [f'<text y="-12"><tspan class="name">{escape(name)}</tspan>: {start:.10g} → {best:.10g}</text>']
    for quarter in range(5):
        value, pairs = limits.rounded(limits.value_at(quarter / 4)), spsa.pairs * quarter // 4
        parts += [
            f'<path class="grid" d="M0 {y(value)}H{_CHART_WIDTH}M{x(pairs)} 0V{_CHART_HEIGHT}"/>',
            f'<text x="-8" y="{y(value) + 4}" text-anchor="end">{value:.10g}</text>',
            f'<text x="{x(pairs)}" y="{_CHART_HEIGHT + 18}" text-anchor="middle">{pairs:,}</text>',
        ]
    points = " ".join(f"{x(pairs)},{y(values[name])}" for pairs, values in spsa.course)
    return [
        *parts,
        f'<text x="{_CHART_WIDTH / 2}" y="{_CHART_HEIGHT + 36}" text-anchor="middle">pairs</text>',
        f'<polyline class="course" points="{points}"/>',
        f'<path class="best" d="M{x(spsa.played / 2)} {y(best)}H{x(spsa.played)}"/>',
    ]
