"""Study records written out by hand, so that a report's figures can be checked by hand."""

import secrets

from tapseek.study.design import Design
from tapseek.study.records import Assignment, Attempt, Check, Event, Participant, Pin, Plan, Response, StudyData
from tapseek.study.topics import Target, Topic

QUESTIONNAIRES = [
    {"name": "task", "when": "after_task", "questions": [{"id": "hard", "text": "It was hard."}]},
    {
        "name": "final",
        "when": "after",
        "questions": [
            {"id": "satisfaction", "text": "I was satisfied."},
            {"id": "tablet", "text": "Do you own a tablet?", "kind": "choice", "choices": ["yes", "no"]},
            {"id": "remarks", "text": "Anything else?", "kind": "text", "optional": True},
        ],
    },
    {
        "name": "sus",
        "when": "after",
        "questions": [{"id": f"sus{number}", "text": f"Item {number}", "points": 5} for number in range(1, 11)],
    },
]


def study(groups: dict[str, int], topics: int = 4, simulated: bool = False, **design) -> StudyData:
    """Participants are P1, P2 ... in the groups' order. Topic tN is answered by item vN, whose id is N."""
    known = [Topic(id=f"t{n}", text=f"Scene {n}", targets=[Target(item=f"v{n}")]) for n in range(topics)]
    plan = Plan(
        design=Design(
            groups=[{"name": name, "participants": size} for name, size in groups.items()],
            consent={"version": "1", "text": "I agree."},
            questionnaires=QUESTIONNAIRES,
            **design,
        ),
        pin=Pin(collection="/home/someone/private", name="clips", uid="u", generation=1, settings={}, version="0.1.0"),
        topics=[*known, Topic(id="dogs", kind="adhoc", text="Any dog")],
        training=Topic(id="practice", text="Practice", targets=[Target(item="v0")]),
        item_ids={f"v{n}": n for n in range(topics)},
        simulated=simulated,
    )
    tasks = tuple(Assignment(topic.id, "full") for topic in known)
    members = [(name, row) for name, size in groups.items() for row in range(size)]
    return StudyData(plan, [Participant(f"P{n}", name, row, tasks) for n, (name, row) in enumerate(members, 1)])


def attempt(data: StudyData, who: str, topic: str, found_at: float | None = None, **fields) -> Attempt:
    position = sum(earlier.participant == who for earlier in data.attempts)
    ending = {"outcome": "found", "seconds": found_at} if found_at else {"outcome": "timeout", "seconds": 300}
    defaults = {"condition": "full", "training": topic == "practice", "limit": 300, "started_at": 1.7e12, **ending}
    data.attempts.append(made := Attempt(secrets.token_hex(12), who, position, topic, **defaults | fields))
    if found_at:
        check(data, made, found_at, "CORRECT", item=topic.replace("t", "v"))
    return made


def check(data: StudyData, task: Attempt, seconds: float, verdict: str, **fields) -> None:
    data.checks.append(Check(secrets.token_hex(12), task.id, task.participant, task.topic, seconds, verdict, **fields))
    data.checks.sort(key=lambda given: given.seconds)


def event(data: StudyData, task: Attempt, seconds: float, kind: str, **fields) -> None:
    moment = task.started_at + 1000 * seconds
    event_id = secrets.token_hex(12)
    data.events.append(Event(event_id, kind, task.participant, task.id, seconds, moment, None, "browser-id", fields))


def search(data: StudyData, task: Attempt, seconds: float, rank: int | None = None, **query) -> None:
    search_id = secrets.token_hex(12)
    event(data, task, seconds, "query", search_id=search_id, query=query)
    event(data, task, seconds, "results", search_id=search_id, target_rank=rank, results=[])


def respond(data: StudyData, who: str, form: str, task: Attempt | None = None, **answers) -> None:
    data.responses.append(Response(secrets.token_hex(12), who, form, task and task.id, answers, 1.7e12))
