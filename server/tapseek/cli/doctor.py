"""`tapseek doctor`."""

import sys
from dataclasses import asdict
from pathlib import Path

import click

from tapseek.cli.options import folder_option, json_option, only_collection, print_json
from tapseek.collection.store import Collection
from tapseek.ingest.doctor import examine


@click.command()
@folder_option
@json_option
def doctor(folder: Path | None, as_json: bool) -> None:
    """Check the installation and the collection."""
    folder = folder or only_collection()
    findings = []
    for finding in examine(Collection(folder) if folder else None):
        findings.append(finding)
        if not as_json:
            click.echo(f"{finding.level:6}{finding.subject:11}{finding.detail}")
    if as_json:
        print_json(list(map(asdict, findings)))
    sys.exit(any(finding.level == "fault" for finding in findings))
