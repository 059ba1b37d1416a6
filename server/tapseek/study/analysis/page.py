"""The report as one HTML file."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from tapseek.study.analysis import wording
from tapseek.study.analysis.plots import plots
from tapseek.study.analysis.report import Report


def render_page(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("tapseek.study.analysis", "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        {word.__name__: word for word in (wording.number, wording.percent, wording.p_value, wording.amount)}
    )
    return environment.get_template("report.html").render(report, plots=plots(report), wording=wording)
