"""`tapseek status`."""

import click

from tapseek.cli.options import collection_option, counted, json_option, print_json, printable
from tapseek.collection.store import Collection
from tapseek.ingest.status import status as status_of

MISSING_SHOWN = 5


@click.command()
@collection_option
@json_option
def status(collection: Collection, as_json: bool) -> None:
    """Show what is indexed, and what was skipped and why."""
    state = status_of(collection)
    if as_json:
        print_json(state)
        return
    progress = "being indexed" if state["running"] else "finished" if state["finished"] else "interrupted"
    kinds = [counted(count, {"audio": "recording"}.get(kind, kind)) for kind, count in state["items"].items()]
    lines = [
        f"{state['collection']}: generation {state['generation']}, {progress}",
        ", ".join([*kinds, counted(state["keyframes"], "keyframe")]),
        f"Model: {state['model'] or 'none yet'}. Text engine: {state['text_engine']}.",
        *(f"Folder: {folder}" for folder in state["folders"]),
        *(f"Waiting for {stage}: {counted(count, 'item')}" for stage, count in state["waiting"].items() if count),
        *(f"Skipped {problem['path']}: {problem['reason']}" for problem in state["skipped"]),
        *(f"Indexed in part {problem['path']}: {problem['reason']}" for problem in state["problems"]),
        *(f"Not there now: {path}" for path in state["missing"][:MISSING_SHOWN]),
    ]
    if state["copies"] > 0:
        lines.append(f"{counted(state['copies'], 'exact duplicate')} shown once.")
    if state["missing"]:
        lines.append(
            f"{counted(len(state['missing']), 'file')} cannot be reached. Plug in the drive, index the folder's "
            "new place, or run `tapseek remove --missing`."
        )
    click.echo("\n".join(map(printable, lines)))
