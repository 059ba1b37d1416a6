"""The one small file that says which immutable parts make up a generation."""

import json
from pathlib import Path

from pydantic import BaseModel

from tapseek.errors import TapseekError
from tapseek.models.record import ModelRecord

FORMAT = 1


class Span(BaseModel, frozen=True):
    """The ids from `start` up to `stop`, of which `count` were present when their segment was built."""

    start: int
    stop: int
    count: int

    @property
    def name(self) -> str:
        return f"{self.start}-{self.stop}-{self.count}"


class Second(BaseModel, frozen=True):
    """A further model, which has embedded the first `keyframes`."""

    model: ModelRecord
    keyframes: int
    codes: tuple[Span, ...]


class Manifest(BaseModel, frozen=True):
    format: int = FORMAT
    uid: str
    generation: int = 0
    revision: int = 0  # of the catalog, when this was published
    finished: bool = False
    model: ModelRecord | None = None
    text: tuple[Span, ...] = ()  # of passages
    codes: tuple[Span, ...] = ()  # of keyframes, quantised for FAISS
    forest: Span | None = None  # of keyframes, in Annoy's trees
    second: Second | None = None
    looks: int = 0  # rows
    patches: int = 0  # rows
    patch_codes: tuple[Span, ...] = ()


def read_manifest(path: Path) -> Manifest:
    fields = json.loads(path.read_bytes())
    if fields["format"] > FORMAT:
        raise TapseekError(
            f"{path.parent} has format {fields['format']}, and this Tapseek reads up to {FORMAT}. Upgrade Tapseek."
        )
    return Manifest.model_validate(fields)


def with_new_span(spans: list[Span], new: Span) -> list[Span]:
    """Adds a segment, merged with earlier ones of its size. So there are O(log n), and an id is seldom rebuilt."""
    spans = list(spans)
    while spans and spans[-1].count <= 2 * new.count:
        last = spans.pop()
        new = Span(start=last.start, stop=new.stop, count=last.count + new.count)
    return [*spans, new]
