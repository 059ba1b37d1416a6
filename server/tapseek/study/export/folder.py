"""Writes all of a study's exports into one folder."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import orjson
from pydantic import BaseModel, ValidationError

from tapseek.errors import TapseekError
from tapseek.study.analysis.questionnaires import questionnaire_scores
from tapseek.study.analysis.tasks import TaskResult, best_per_topic, task_results
from tapseek.study.export import runs, tables
from tapseek.study.log import as_json
from tapseek.study.records import StudyData

MANIFEST = "export.json"
SATISFACTION = "satisfaction"  # the question that TRECVID's usersat reports


class Earlier(BaseModel):
    simulated: bool
    files: list[str]


def export_study(data: StudyData, out: Path) -> list[Path]:
    """Fill a new or empty folder, or replace an earlier export in it. Gives the files written."""
    files = dict(_files(data, task_results(data)))
    manifest = {**data.plan.model_dump(mode="json", exclude={"pin": {"collection"}}), "files": list(files)}
    try:
        _clear(out, data.plan.simulated)
        (out / "runs").mkdir(parents=True, exist_ok=True)
        # First, so that an export that is interrupted can be run again.
        (out / MANIFEST).write_bytes(orjson.dumps(manifest, option=orjson.OPT_INDENT_2))
        for name, content in files.items():
            (out / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    except OSError as error:
        raise TapseekError(f"Cannot write {error.filename or out}: {error.strerror}. Choose another folder.") from None
    return [out / name for name in [*files, MANIFEST]]


def _clear(out: Path, simulated: bool) -> None:
    if not out.exists() or all(entry.name.startswith(".") for entry in out.iterdir()):
        return
    try:
        earlier = Earlier.model_validate_json((out / MANIFEST).read_bytes())
    except (FileNotFoundError, ValidationError):
        raise TapseekError(f"{out} already holds other files. Choose a new or empty folder.") from None
    if earlier.simulated != simulated:
        raise TapseekError(f"{out} holds {'simulated' if earlier.simulated else 'real'} data. Choose another folder.")
    for run in (out / "runs").glob("*"):
        if f"runs/{run.name}" in earlier.files:
            run.unlink()


def _files(data: StudyData, results: Sequence[TaskResult]) -> Iterator[tuple[str, str | bytes]]:
    yield "tasks.csv", tables.as_csv(tables.task_rows(data, results))
    yield "checks.csv", tables.as_csv(tables.check_rows(data, results))
    yield "participants.csv", tables.as_csv(tables.participant_rows(data))
    yield "questionnaires.csv", tables.as_csv(tables.answer_rows(data))
    events = list(tables.event_records(data, results))
    yield "events.csv", tables.as_csv([tables.EVENT_COLUMNS, *(list(event.values()) for event in events)])
    yield "events.jsonl", "".join(as_json(event) + "\n" for event in events)
    yield "runs/qrels.txt", runs.trec_qrels(data, results)
    for priority, run in enumerate(_runs(data, results), 1):
        yield f"runs/{run.name}.trec", runs.trec_run(run)
        yield f"runs/{run.name}.trecvid.xml", runs.trecvid_xml(run, priority)
        yield f"runs/{run.name}.ntcir.csv", runs.ntcir_run(run)


def _runs(data: StudyData, results: Sequence[TaskResult]) -> Iterator[runs.Run]:
    mark = "simulated " * data.plan.simulated
    taken = set()
    for number, group in enumerate(data.plan.design.groups, 1):
        name = re.sub(r"[^a-z0-9]+", "-", group.name.lower()).strip("-")
        if not name or name in taken:
            name = f"group_{number}"
        taken.add(name)
        forms = questionnaire_scores(data, group.name).values()
        if tasks := best_per_topic(result for result in results if result.group == group.name):
            yield runs.Run(
                name="sim-" * data.plan.simulated + name,
                description=f"Tapseek, {mark}group {group.name}, best time for each topic",
                tasks=tasks,
                satisfaction=next((form[SATISFACTION].get("median") for form in forms if SATISFACTION in form), None),
            )
