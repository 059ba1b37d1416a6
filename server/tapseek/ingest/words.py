"""The later stages, which add what is said and what is shown to items that can already be found."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from tapseek.collection.catalog import Catalog
from tapseek.collection.records import Item
from tapseek.ingest import jobs
from tapseek.ingest.runner import Runner, Task
from tapseek.media.records import Cue
from tapseek.models.detector import fetch_detector


@dataclass(frozen=True)
class WordStage:
    name: str
    title: str
    origin: str  # of the cues that it stores
    eligible: str  # a condition on items
    work: Callable[..., list[Cue]]
    cost: Callable[[Item], float]
    prepare: Callable[[], None] = lambda: None

    def waiting(self, catalog: Catalog) -> list[Item]:
        where = f"NOT removed AND {self.eligible} AND id NOT IN (SELECT item FROM done WHERE stage = ?)"
        return sorted(catalog.items(where, [self.name]), key=lambda item: item.id)

    def run(self, runner: Runner) -> None:
        writer = runner.writer
        items = [item for item in self.waiting(Catalog(writer.path / "catalog.db")) if item.path.exists()]

        def store(item: int, cues: list[Cue]) -> None:
            writer.set_cues(item, self.origin, cues)
            writer.mark_done(self.name, item)

        tasks = (
            Task(
                item.path,
                self.cost(item),
                self.work,
                (item, [time for (time,) in writer.keyframe_rows(item.id, "time")]),
                partial(store, item.id),
                partial(writer.mark_done, self.name, item.id),
            )
            for item in items
        )
        if items:
            self.prepare()
            writer.publish(finished=False)
            runner.run(self.title, tasks, len(items), sum(map(self.cost, items)))


_UNSUBTITLED = "has_sound AND NOT EXISTS (SELECT 1 FROM cues WHERE item = items.id AND origin = 'subtitles')"

WORD_STAGES = (
    WordStage("speech", "Speech", "speech", _UNSUBTITLED, jobs.transcribe, lambda item: item.duration or 1),
    WordStage("ocr", "On-screen text", "screen", "kind != 'audio'", jobs.read_screen, lambda item: item.keyframes),
)
OBJECTS = WordStage(
    "objects", "Objects", "objects", "kind != 'audio'", jobs.detect, lambda item: item.keyframes, fetch_detector
)
