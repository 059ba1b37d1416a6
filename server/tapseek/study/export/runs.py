"""A group's best task on each topic as a run, in the formats of TREC, TRECVID and NTCIR."""

from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

from tapseek.search.evaluation import one_word
from tapseek.study.analysis.tasks import TaskResult
from tapseek.study.export.tables import as_text
from tapseek.study.records import StudyData

NTCIR_LIMIT = 100  # images for a topic
TRECVID_ID_LENGTH = 10


@dataclass(frozen=True)
class Run:
    name: str  # safe in a file name
    description: str
    tasks: Sequence[TaskResult]
    satisfaction: float | None


def answers(task: TaskResult) -> dict[str, float]:
    """The items returned, in order, with the second at which each was given.

    A known-item task returns its find or nothing. An ad-hoc task returns all that was submitted.
    """
    given: dict[str, float] = {}
    for check in task.checks if task.topic.kind == "adhoc" else task.correct[:1]:
        if check.item is not None:
            given.setdefault(check.item, check.seconds)
    return given


def trec_run(run: Run) -> str:
    return "".join(
        f"{one_word(task.topic.id)} Q0 {one_word(item)} {rank} {1 / rank:.6f} {run.name}\n"
        for task in run.tasks
        for rank, item in enumerate(answers(task), 1)
    )


def trec_qrels(data: StudyData, results: Sequence[TaskResult]) -> str:
    """The targets, and the judge's verdicts on other items. An item is right if any moment of it is."""
    grades = {(topic.id, target.item): 1 for topic in data.plan.topics for target in topic.targets}
    for check in (check for result in results for check in result.checks):
        if check.judged and check.item and check.verdict in ("CORRECT", "WRONG"):
            pair = check.topic, check.item
            grades[pair] = max(grades.get(pair, 0), int(check.verdict == "CORRECT"))
    return "".join(f"{one_word(topic)} 0 {one_word(item)} {grade}\n" for (topic, item), grade in sorted(grades.items()))


def trecvid_xml(run: Run, priority: int) -> bytes:
    root = ElementTree.Element("videoSearchResults")
    header = {
        "pType": "I",
        "trType": "D",  # the models were trained on outside data
        "sysId": run.name[:TRECVID_ID_LENGTH],
        "priority": str(priority),
        "condition": "YES",  # metadata and file names are searched
        "usersat": "" if run.satisfaction is None else f"{run.satisfaction:g}",
        "desc": _printable(run.description),
    }
    result = ElementTree.SubElement(root, "videoSearchRunResult", header)
    for task in run.tasks:
        # An ad-hoc search goes on after its first right answer.
        seconds = (task.attempt.seconds or 0) if task.topic.kind == "adhoc" else task.seconds
        topic = ElementTree.SubElement(result, "videoSearchTopicResult", tNum=_printable(task.topic.id))
        topic.attrib |= {"elapsedTime": f"{seconds:.1f}", "searcherId": task.attempt.participant}
        for rank, item in enumerate(answers(task), 1):
            ElementTree.SubElement(topic, "item", seqNum=str(rank), shotId=_printable(item))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="ISO-8859-1")


def ntcir_run(run: Run) -> str:
    lines = ["GROUP-ID, RUN-ID, TOPIC-ID, IMAGE-ID, SECONDS-ELAPSED, SCORE"]
    for task in run.tasks:
        for rank, (item, seconds) in enumerate(list(answers(task).items())[:NTCIR_LIMIT], 1):
            topic_id, image = (as_text(one_word(name, r'[\s,"]')) for name in (task.topic.id, item))
            lines.append(f"Tapseek, {run.name}, {topic_id}, {image}, {seconds:.0f}, {1 / rank:.4f}")
    return "\n".join(lines) + "\n"


def _printable(text: str) -> str:
    return "".join(filter(str.isprintable, text))  # XML cannot hold control characters, even escaped
