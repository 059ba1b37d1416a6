"""The report's plots. Each is an SVG image in a data address, so the page needs no other file and no script."""

import base64
import io
import warnings
from collections.abc import Callable
from itertools import cycle
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tapseek.study.analysis.report import Report

# Okabe and Ito's colours, told apart by shape and dash as well, for print and for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"]
MARKERS = ["o", "s", "^", "D", "v"]
DASHES = ["-", "--", "-.", ":"]
STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "tapseek",  # the same data give the same file
    "text.parse_math": False,  # a name with dollar signs stays a name
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8eaed",
    "legend.frameon": False,
}
TIME_AXIS = "Mean seconds, with a miss at the limit"


def plots(report: Report) -> dict[str, str]:
    if not report["progress"]["done"]:
        return {}
    limit, groups = report["time_limit"], report["groups"]
    topics = sum(bool(topic["tasks"]) for topic in report["topics"].values())
    drawn = {
        "groups": _image(lambda axes: _curves(axes, groups, limit), 3.6),
        "topics": _image(lambda axes: _topics(axes, report), 1.2 + 0.22 * topics),
        "participants": _image(lambda axes: _participants(axes, report), 1.1 + 0.4 * len(groups)),
    }
    if len(report["conditions"]) > 1:
        drawn["conditions"] = _image(lambda axes: _curves(axes, report["conditions"], limit), 3.6)
    return drawn


def _image(draw: Callable[[Axes], None], inches_high: float) -> str:
    svg = io.BytesIO()
    with matplotlib.rc_context(STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # only from the font that measures the text
        figure = Figure(figsize=(8.5, inches_high), layout="constrained")
        draw(figure.subplots())
        figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    return "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode()


def _label(name: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in name)
    return printable if len(printable) <= 30 else printable[:29] + "…"


def _legend(axes: Axes, names: list[str]) -> None:
    axes.legend(axes.get_lines(), list(map(_label, names)), loc="lower left", bbox_to_anchor=(0, 1), ncols=4)


def _curves(axes: Axes, sides: Report, limit: float) -> None:
    for side, colour, dash in zip(sides.values(), cycle(COLOURS), cycle(DASHES)):
        seconds, shares = zip((0, 0), *side["time_to_find"], strict=True)
        end = [max(limit, seconds[-1])] if side["tasks"] else [0]
        axes.step([*seconds, *end], [*shares, shares[-1]], where="post", color=colour, linestyle=dash, linewidth=2)
    axes.set(xlim=(0, None), ylim=(0, 1.02), xlabel="Seconds", ylabel="Targets found")
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    _legend(axes, list(sides))


def _topics(axes: Axes, report: Report) -> None:
    done = {name: topic for name, topic in report["topics"].items() if topic["tasks"]}
    names = sorted(done, key=lambda name: done[name]["mean_seconds"])
    for group, colour, marker in zip(report["groups"], cycle(COLOURS), cycle(MARKERS)):
        seconds = [done[name]["groups"][group]["mean_seconds"] for name in names]
        axes.plot(seconds, range(len(names)), marker, color=colour, alpha=0.8, clip_on=False)
    _rows(axes, names)
    _legend(axes, list(report["groups"]))


def _participants(axes: Axes, report: Report) -> None:
    for row, (group, colour, marker) in enumerate(zip(report["groups"], cycle(COLOURS), cycle(MARKERS))):
        seconds = [person["mean_seconds"] for person in report["participants"].values() if person["group"] == group]
        axes.plot(seconds, [row] * len(seconds), marker, color=colour, alpha=0.6, clip_on=False)
    _rows(axes, list(report["groups"]))


def _rows(axes: Axes, names: list[str]) -> None:
    axes.set_yticks(range(len(names)), list(map(_label, names)))
    axes.set(xlim=(0, None), ylim=(len(names) - 0.4, -0.6), xlabel=TIME_AXIS)
