"""Turns a study's folder into its plan, on the very system that it pinned."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tapseek import __version__
from tapseek.collection.annotations import Annotations
from tapseek.collection.generation import Generation
from tapseek.collection.settings import Settings
from tapseek.collection.store import Collection
from tapseek.errors import NotFoundError, TapseekError
from tapseek.search.searcher import Searcher
from tapseek.study.design import Design
from tapseek.study.folder import StudyFolder
from tapseek.study.records import Plan
from tapseek.study.topics import Target, Topic


def pinned_searcher(folder: StudyFolder, moved_to: Path | None = None) -> Searcher:
    """A searcher on the pinned generation and settings, whatever has been indexed or changed since."""
    pin = folder.pin()
    if pin.version != __version__:
        raise TapseekError(
            f"This study runs on Tapseek {pin.version}, and this is {__version__}. Every participant must meet the "
            "same system: install that version, or make a new study."
        )
    path = moved_to or Path(pin.collection)
    if not path.is_dir():
        raise TapseekError(f"The study's collection is not at {path}. Say where it is with -c.")
    collection = Collection(path)
    if collection.uid != pin.uid:
        raise TapseekError(
            f"This study was made for another collection, {pin.name} at {pin.collection}. Give that one."
        )
    try:
        generation = collection.generation(pin.generation)
    except NotFoundError:
        raise TapseekError(
            f"{path} no longer has generation {pin.generation}, which this study pinned. Restore the collection."
        ) from None
    settings, annotations = Settings.model_validate(pin.settings), Annotations.model_validate(pin.annotations)
    return Searcher(collection, generation, settings, annotations)


def place_topics(topics: Sequence[Topic], generation: Generation) -> tuple[list[Topic], list[str]]:
    """The topics that can be done in this collection, with the targets that it holds; and the ids of the others."""
    placed, impossible = [], []
    for topic in topics:
        targets = [found for target in topic.targets if (found := _placed(target, generation))]
        shown = _placed(topic.shown, generation) if topic.shown else None
        if (topic.shown and not shown) or (topic.kind in ("text", "visual") and not targets):
            impossible.append(topic.id)
        else:
            placed.append(topic.model_copy(update={"targets": targets, "shown": shown}))
    return placed, impossible


def make_plan(folder: StudyFolder, generation: Generation, simulated: bool = False) -> Plan:
    design = folder.design()
    pool, impossible = place_topics(folder.topics(), generation)
    if impossible:
        raise TapseekError(f"{folder.path / 'topics.json'}: the target of {impossible[0]} is not in the collection.")
    try:
        topics, training = _choose(design, pool)
    except ValueError as error:
        raise TapseekError(f"{folder.path / 'study.toml'}: {error}.") from None
    names = {target.item for topic in [*topics, *filter(None, [training])] for target in topic.targets}
    item_ids = {name: generation.item_named(name).id for name in sorted(names)}
    return Plan(
        design=design, pin=folder.pin(), topics=topics, training=training, item_ids=item_ids, simulated=simulated
    )


def _placed(target: Target, generation: Generation) -> Target | None:
    try:
        return target.model_copy(update={"item": generation.item_named(target.item).name})
    except NotFoundError:
        return None


def _choose(design: Design, pool: list[Topic]) -> tuple[list[Topic], Topic | None]:
    wanted = design.topics
    by_id = {topic.id: topic for topic in pool}
    if len(by_id) < len(pool):
        raise ValueError(f"topics.json has the id {Counter(topic.id for topic in pool).most_common(1)[0][0]} twice")
    for name in [*wanted.use, wanted.training]:
        if isinstance(name, str) and name not in by_id:
            raise ValueError(f"there is no topic {name} in topics.json")
    if wanted.training in wanted.use:
        raise ValueError(f"{wanted.training} is the training topic, so take it out of `use`")

    free = [topic for topic in pool if topic.id != wanted.training]
    spare = int(wanted.training is True and len(free) > 1)
    count = len(wanted.use) or wanted.count or len(free) - spare
    if count > len(free) - spare:
        raise ValueError(
            f"it asks for {count} topics, and topics.json has {len(free) - spare} besides any for training"
        )
    if (wanted.per_participant or 0) > count:
        raise ValueError(f"per_participant is {wanted.per_participant}, but only {count} topics are used")
    topics = [by_id[name] for name in wanted.use] or free[:count]
    if wanted.training is True:
        return topics, next((topic for topic in free if topic not in topics), None)
    return topics, by_id[wanted.training] if wanted.training else None
