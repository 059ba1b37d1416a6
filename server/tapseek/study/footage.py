"""A study's own copies of media, made beforehand so that no participant waits for one on the clock."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from PIL import Image

from tapseek.collection.generation import Generation
from tapseek.collection.records import Item
from tapseek.errors import TapseekError, UnreadableError
from tapseek.media.playback import PlaybackCache, write_clip, write_still
from tapseek.study.records import Plan
from tapseek.study.topics import Target


class Footage:
    def __init__(self, folder: Path, generation: Generation) -> None:
        self.playback = PlaybackCache(folder / "playback", None)
        self._shown = folder / "shown"
        self._generation = generation

    def shown(self, target: Target) -> Path:
        """The target encoded anew without metadata, so that nothing but its content tells which item it is."""
        item = self._generation.item_named(target.item)
        name = hashlib.sha256(f"{item.hash} {target.start} {target.end}".encode()).hexdigest()[:24]
        path = self._shown / f"{name}.{'jpg' if item.kind == 'photo' else 'mp4'}"
        if not path.exists():
            try:
                if item.kind == "photo":
                    write_still(item.path, path, item.turn)
                else:
                    write_clip(item.path, path, target.start or 0, target.end or item.duration or 0)
            except UnreadableError as error:
                raise TapseekError(f"Cannot show {item.path} as a target: {error}") from None
        return path

    def test_card(self) -> Path:
        """Two seconds of a grey screen that brightens, encoded as playback copies are."""
        source = self._shown / "test-card.gif"
        if not source.exists():
            self._shown.mkdir(exist_ok=True)
            first, *rest = (Image.new("L", (320, 180), grey) for grey in range(40, 240, 10))
            first.save(source, save_all=True, append_images=rest, duration=100)
        return self.playback.copy_of(source, "test-card", "video")

    def prepare_shown(self, plan: Plan) -> None:
        for topic in plan.all_topics:
            if topic.shown:
                self.shown(topic.shown)

    def prepare_playback(self, progress: Callable[[list[Item]], Iterable[Item]] = iter) -> Iterator[str]:
        """Copy each item that tablets cannot show as it is. Yields a line for each that cannot be copied."""
        if awkward := [item for item in self._generation.items() if not item.playable]:
            for item in progress(awkward):
                try:
                    self.playback.copy_of(item.path, item.hash, item.kind, item.turn)
                except UnreadableError as error:
                    yield f"{item.path} will not play: {error}"
