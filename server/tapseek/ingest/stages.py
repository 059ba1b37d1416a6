"""The later stages, which add what is said and what is shown to items that can already be found."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from tapseek.collection.catalog import Catalog
from tapseek.collection.patches import regions_stage
from tapseek.collection.records import Item
from tapseek.collection.writer import Writer
from tapseek.ingest import jobs
from tapseek.ingest.estimate import regions_cost
from tapseek.ingest.runner import Runner, Task
from tapseek.models.detector import fetch_detector
from tapseek.models.encoder import prepare
from tapseek.models.whisper_files import whisper_folder

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stage:
    name: str
    title: str
    work: Callable[..., Any]
    store: Callable[[Writer, int, Any], None]
    eligible: str = "kind != 'audio'"  # a condition on items
    cost: Callable[[Item], float] = lambda item: item.keyframes
    # Runs in the main process, since a download would look like a hang in a worker.
    prepare: Callable[[], object] = lambda: None
    optional: bool = False

    def key(self, model: str) -> str:
        """What the catalog calls it once it is done."""
        return self.name

    def is_default(self, catalog: Catalog) -> bool:
        """An optional stage stays on once it has been used, or new files would be harder to find than old ones."""
        return not self.optional or bool(
            catalog.rows("SELECT 1 FROM done WHERE stage GLOB ? LIMIT 1", [f"{self.name}*"])
        )

    def waiting(self, catalog: Catalog, model: str) -> list[Item]:
        where = f"NOT removed AND {self.eligible} AND id NOT IN (SELECT item FROM done WHERE stage = ?)"
        return sorted(catalog.items(where, [self.key(model)]), key=lambda item: item.id)

    def run(self, runner: Runner, model: str) -> None:
        writer = runner.writer
        waiting = self.waiting(Catalog(writer.path / "catalog.db"), model)
        items = [item for item in waiting if item.path.exists()]
        if absent := len(waiting) - len(items):
            logger.warning("%s: %d items must wait, since their files are not at hand.", self.title, absent)
        if not items:
            return
        writer.publish(finished=False)
        work = self.begin(items, model)

        def store(item: int, result: Any) -> None:
            self.store(writer, item, result)
            writer.mark_done(self.key(model), item)

        tasks = (
            Task(
                item.path,
                self.cost(item),
                work,
                (item, [time for (time,) in writer.keyframe_rows(item.id, "time")]),
                partial(store, item.id),
                partial(writer.mark_done, self.key(model), item.id),
            )
            for item in items
        )
        runner.run(self.title, tasks, len(items), sum(map(self.cost, items)))

    def begin(self, items: list[Item], model: str) -> Callable[..., Any]:
        """Get ready, and give the work for one item."""
        self.prepare()
        return self.work


class RegionStage(Stage):
    """Patches belong to a model, so a change of model makes them again."""

    def key(self, model: str) -> str:
        return regions_stage(model)

    def begin(self, items: list[Item], model: str) -> Callable[..., Any]:
        logger.info("%s", regions_cost(sum(item.keyframes for item in items), prepare(model)))
        return partial(self.work, model=model)


def _cues(origin: str) -> Callable[[Writer, int, Any], None]:
    return lambda writer, item, cues: writer.set_cues(item, origin, cues)


_UNSUBTITLED = "has_sound AND NOT EXISTS (SELECT 1 FROM cues WHERE item = items.id AND origin = 'subtitles')"

LATER_STAGES = (
    Stage(
        "speech", "Speech", jobs.transcribe, _cues("speech"), _UNSUBTITLED, lambda i: i.duration or 1, whisper_folder
    ),
    Stage("ocr", "On-screen text", jobs.read_screen, _cues("screen")),
    Stage("objects", "Objects", jobs.detect, _cues("objects"), prepare=fetch_detector, optional=True),
    RegionStage("regions", "Regions", jobs.embed_patches, Writer.add_patches, optional=True),
)
