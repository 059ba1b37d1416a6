"""`tapseek study report` and `tapseek study export`."""

from pathlib import Path
from typing import Any

import click
import orjson

from tapseek.cli.options import counted, json_option, print_json, printable
from tapseek.errors import TapseekError

study_argument = click.argument("study", type=click.Path(file_okay=False, path_type=Path))
simulated_option = click.option("--simulated", is_flag=True, help="Use the simulated participants, not the real ones.")


@click.command()
@study_argument
@simulated_option
@json_option
def report(study: Path, simulated: bool, as_json: bool) -> None:
    """Write a study's report as HTML and JSON. The study may be running."""
    from tapseek.study.records import load_study

    data = load_study(study, simulated=simulated)

    from tapseek.study.analysis.page import render_page
    from tapseek.study.analysis.report import build_report

    figures = build_report(data)
    page = study / ("report-simulated.html" if simulated else "report.html")
    try:
        page.write_text(render_page(figures), encoding="utf-8")
        page.with_suffix(".json").write_bytes(orjson.dumps(figures, option=orjson.OPT_INDENT_2))
    except OSError as error:
        raise TapseekError(f"Cannot write {page}: {error.strerror}. Make the study's folder writable.") from None
    if as_json:
        print_json(figures)
        return
    for line in _summary(figures):
        click.echo(printable(line))
    click.echo(f"Wrote {page} and {page.with_suffix('.json').name}.")


@click.command()
@study_argument
@click.argument("out", type=click.Path(file_okay=False, path_type=Path))
@simulated_option
def export(study: Path, out: Path, simulated: bool) -> None:
    """Export a study's tasks, events and runs to the folder OUT."""
    from tapseek.study.export.folder import export_study
    from tapseek.study.records import load_study

    files = export_study(load_study(study, simulated=simulated), out)
    click.echo(f"Wrote {counted(len(files), 'file')} to {out}. The main table is tasks.csv.")


def _summary(figures: dict[str, Any]) -> list[str]:
    from tapseek.study.analysis import wording

    lines = [figures["title"] + " (simulated participants)" * figures["simulated"]]
    for name, group in figures["groups"].items():
        results = f", {wording.percent(group['found'])} found, mean {wording.number(group['mean_seconds'], 1)} s"
        lines.append(f"  {name}: {counted(group['tasks'], 'task')}{results if group['tasks'] else ''}")
    lines += [wording.finding(comparison, figures["alpha"]) for comparison in figures["comparisons"]]
    return lines + wording.caveats(figures["progress"])
