"""`tapseek study`: make, try and look after a user study."""

import shlex
import threading
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

import click
from rich.console import Console
from rich.progress import track

from tapseek.cli.options import (
    collection_option,
    counted,
    existing_file,
    folder_option,
    json_option,
    print_json,
    printable,
)
from tapseek.cli.serve import https_option, port_option
from tapseek.cli.study_report import export, report, study_argument
from tapseek.collection.generation import Generation
from tapseek.collection.store import Collection
from tapseek.errors import TapseekError
from tapseek.study.folder import StudyFolder, require_empty
from tapseek.study.ledger import Ledger, StudyInUseError, read_codes
from tapseek.study.log import reading
from tapseek.study.planning import make_plan, pinned_searcher, place_topics
from tapseek.study.records import Participant, Plan, log_path, read_records
from tapseek.study.tokens import access_token
from tapseek.web import network

SIMULATED_AT_ONCE = 3


@click.group(commands=[report, export])
def study() -> None:
    """Run a timed user study, from its design to its report."""


@study.command()
@study_argument
@collection_option
@click.option("--topics", type=existing_file, help="A TSV, CSV or DRES export. Without it, mark items in the console.")
@click.option("--qrels", type=existing_file, help="The targets of the topics.")
def new(study: Path, collection: Collection, topics: Path | None, qrels: Path | None) -> None:
    """Make the folder STUDY, with a study.toml that runs as it is."""
    from tapseek.study.topic_files.load import load_topics

    require_empty(study)
    if qrels and not topics:
        raise click.UsageError("--qrels gives targets to the topics of --topics, so give both.")
    generation = collection.current()
    read = load_topics(topics, qrels, list(generation.names.values())) if topics else []
    placed, impossible = place_topics(read, generation)
    if impossible and not placed:
        raise TapseekError(f"None of the topics has its target in {collection.name}. Check -c and the items' names.")
    if impossible:
        some = printable(", ".join(impossible[:10])) + " ..." * (len(impossible) > 10)
        click.echo(f"Left out {counted(len(impossible), 'topic')} with no target in the collection: {some}", err=True)
    folder = StudyFolder.create(study, collection, placed)
    generation = collection.generation(folder.pin().generation)
    plan = make_plan(folder, generation)
    prepare_footage(folder, generation, plan)
    name = shlex.quote(str(study))
    click.echo(
        f"{describe_plan(plan)}\nEdit {study / 'study.toml'} if you wish. Then:\n"
        f"  tapseek study difficulty {name}    see whether the topics are too easy or too hard\n"
        f"  tapseek study simulate {name}      try the design with simulated participants\n"
        f"  tapseek study codes {name}         print the participants' codes\n"
        f"  tapseek serve --study {name} --lan"
    )


@study.command()
@study_argument
@folder_option
@json_option
def difficulty(study: Path, folder: Path | None, as_json: bool) -> None:
    """Rate each topic by where its own text ranks its target."""
    from tapseek.study.difficulty import rate

    files = StudyFolder(study)
    searcher = pinned_searcher(files, folder)
    plan = make_plan(files, searcher.generation)
    ratings = [rate(topic, searcher, plan) for topic in track(files.topics(), "Rating", **_bar())]
    if as_json:
        print_json(ratings)
        return
    click.echo(f"  {'topic':<16} {'level':<8} {'rank':>5} {'hinted':>6}  text")
    for rating in sorted(ratings, key=lambda rating: rating.rank or float("inf")):
        mark = "*" if rating.used else " "
        ranks = f"{rating.rank or '-':>5} {rating.rank_with_hints or '-':>6}"
        click.echo(printable(f"{mark} {rating.topic:<16} {rating.level:<8} {ranks}  {rating.text[:70]}"))
    levels = Counter(rating.level for rating in ratings if rating.used)
    click.echo(
        f"* In use: {', '.join(f'{count} {level}' for level, count in levels.most_common()) or 'none'}. "
        "Medium topics are the likeliest to tell searchers apart; choose with `use` in study.toml."
    )


@study.command()
@study_argument
@folder_option
def simulate(study: Path, folder: Path | None) -> None:
    """Run the study with simulated participants. Their data is kept apart, and replaces the last simulation's."""
    from multiprocessing.pool import ThreadPool

    from tapseek.study.simulation import SimulatedParticipant
    from tapseek.web.study_server import study_server

    files = StudyFolder(study)
    searcher = pinned_searcher(files, folder)
    plan = make_plan(files, searcher.generation, simulated=True)
    if not plan.topics:
        raise TapseekError(f"{study} has no topics yet. Serve it, and mark some items in its console.")
    click.echo(f"{describe_plan(plan)}\nSimulating takes a minute or two.")
    listener = network.listen(0, lan=False)
    url = network.origin(network.LOOPBACK, listener.getsockname()[1])
    with closing(Ledger(files.path, plan)) as ledger, closing(study_server(files, searcher, ledger, url)) as server:
        server.desk.warm_up()
        threading.Thread(target=server.run, args=[listener], daemon=True).start()

        def take_part(person: Participant) -> None:
            simulated = SimulatedParticipant(plan, searcher.generation, person)
            simulated.take_part(url, server.access.token, ledger.codes[person.id])

        people = ledger.all(Participant)
        with ThreadPool(SIMULATED_AT_ONCE) as pool:
            list(track(pool.imap_unordered(take_part, people), "Simulating", total=len(people), **_bar()))
    click.echo(f"Done. See the results with `tapseek study report {shlex.quote(str(study))} --simulated`.")


@study.command()
@study_argument
@folder_option
@port_option
@https_option
@json_option
def codes(study: Path, folder: Path | None, port: int, https: bool, as_json: bool) -> None:
    """List the personal codes, and write them as cards to print. Give the port that the study will be served on."""
    from tapseek.web.cards import cards_page

    files = StudyFolder(study)
    plan = make_plan(files, pinned_searcher(files, folder).generation)
    with suppress(StudyInUseError):  # a running study has its roster already
        Ledger(files.path, plan).close()
    with reading(log_path(files.path, simulated=False)) as connection:
        issued = read_codes(connection)
        people = [person for person in read_records(connection, Participant) if person.id in issued]
    origin = network.tablet_origin(port, https, lan=True)
    page = study / "codes.html"
    page.touch(mode=0o600)
    token = access_token(files.path)
    page.write_text(cards_page(plan.design.title, issued, origin, token), encoding="utf-8")
    if as_json:
        print_json([{"participant": person.id, "group": person.group, "code": issued[person.id]} for person in people])
        return
    for person in people:
        click.echo(printable(f"{person.id}  {issued[person.id]}  {person.group}"))
    click.echo(f"Print {page}. Its QR codes lead to {origin}; if you will serve elsewhere, give --port or --https.")


@study.command()
@study_argument
@click.argument("participant")
@click.option("--yes", is_flag=True, help="Do not ask first.")
def withdraw(study: Path, participant: str, yes: bool) -> None:
    """Erase a participant, such as P07. While the study is served, use its console."""
    files = StudyFolder(study)
    if not log_path(files.path, simulated=False).exists():
        raise TapseekError(f"{study} has no participants yet.")
    with closing(Ledger(files.path)) as ledger:
        who = ledger.get(Participant, participant.upper()).id
        if not yes:
            click.confirm(f"Erase the data of {who} for good?", abort=True)
        ledger.withdraw(who)
    click.echo(f"Erased {who}. Write the report again. Earlier backups and exports still hold their data.")


@study.command()
@study_argument
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(study: Path, file: Path) -> None:
    """Save a study, which may be running, as one zip FILE."""
    from tapseek.study.backup import back_up

    back_up(StudyFolder(study), file)
    click.echo(f"Wrote {file}. It holds the tokens and codes, so keep it private. The collection is not in it.")


@study.command()
@click.argument("file", type=existing_file)
@study_argument
def restore(file: Path, study: Path) -> None:
    """Make the folder STUDY from a backup."""
    from tapseek.study.backup import restore

    restore(file, study)
    click.echo(f"Restored {study}. Carry on with `tapseek serve --study {shlex.quote(str(study))} --lan`.")


def describe_plan(plan: Plan) -> str:
    design = plan.design
    people = ", ".join(f"{group.participants} {group.name}" for group in design.groups)
    tasks = "No topics yet: mark some in the console"
    if plan.topics:
        each = design.topics.per_participant or len(plan.topics)
        training = " after one for training" if plan.training else ""
        tasks = f"Each does {each} of {counted(len(plan.topics), 'topic')}{training}"
    return printable(f"{design.title}. Participants: {people}. {tasks}.")


def prepare_footage(folder: StudyFolder, generation: Generation, plan: Plan) -> None:
    from tapseek.study.footage import Footage

    footage = Footage(folder.path, generation)
    footage.prepare_shown(plan)
    for problem in footage.prepare_playback(lambda items: track(items, "Preparing playback copies", **_bar())):
        click.echo(printable(problem), err=True)


def _bar() -> dict[str, Any]:
    return {"console": Console(stderr=True), "transient": True}
