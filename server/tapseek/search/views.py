"""Shapes hits and items into the replies that clients show."""

from collections.abc import Sequence

import numpy as np

from tapseek.collection.generation import Generation
from tapseek.collection.layout import PHOTO
from tapseek.collection.records import Item
from tapseek.search.ranking import Hit
from tapseek.search.reply import Details, KeyframeView, Neighbour, Reason, Result

MOST_KEYFRAMES = 10
DESCRIPTION_LENGTH = 300  # in a list of results; the player has all of it


def spread(first: int, count: int, best: int) -> list[int]:
    """The best keyframe, then others spread evenly over the item."""
    others, shown = count - 1, min(count, MOST_KEYFRAMES) - 1
    chosen = (first + (2 * number + 1) * others // (2 * shown) for number in range(shown))
    return [best, *(keyframe + (keyframe >= best) for keyframe in chosen)]


class Views:
    def __init__(self, generation: Generation) -> None:
        self._generation, self._layout = generation, generation.layout
        # Ids mean something only within one collection, and browsers cache by address.
        self._suffix = f"?c={generation.manifest.uid}"

    def results(self, hits: Sequence[Hit], why: Sequence[list[Reason]], alone: bool) -> list[Result]:
        """With `alone`, each result shows only its own keyframe."""
        item_ids = self._layout.item[[hit.keyframe for hit in hits]].tolist()
        items = self._generation.catalog.items_by_id(item_ids)
        return [
            self._result(hit, items[i], reasons, alone) for hit, i, reasons in zip(hits, item_ids, why, strict=True)
        ]

    def details(self, item: Item) -> Details:
        transcript = self._generation.catalog.transcript(item.id)
        return {
            "id": item.id,
            "item": item.name,
            "kind": item.kind,
            "title": item.title or item.name,
            "description": item.description,
            "path": item.relative_path,
            "width": item.width,
            "height": item.height,
            "duration": item.duration,
            "taken_at": item.taken_at,
            "lat": item.lat,
            "lon": item.lon,
            "keyframes": self.keyframes(range(item.first_keyframe, item.first_keyframe + item.keyframes), item.kind),
            "transcript": [{"start": cue.start, "end": cue.end, "text": cue.text} for cue in transcript],
            "previous": self._neighbour(item, -1),
            "next": self._neighbour(item, 1),
            "media": f"/media/{item.id}{self._suffix}",
            "original": f"/media/{item.id}/original{self._suffix}",
        }

    def keyframes(self, ids: Sequence[int], kind: str) -> list[KeyframeView]:
        times = [None] * len(ids) if kind == "photo" else self._layout.time.take(ids).tolist()
        return [
            {"id": id_, "time": time, "thumbnail": None if kind == "audio" else f"/thumbnails/{id_}.jpg{self._suffix}"}
            for id_, time in zip(ids, times, strict=True)
        ]

    def _result(self, hit: Hit, item: Item, why: list[Reason], alone: bool) -> Result:
        layout, timed = self._layout, item.kind != "photo"
        last = next((step for step in reversed(hit.steps) if step is not None), hit.keyframe)
        ids = [hit.keyframe] if alone else spread(item.first_keyframe, item.keyframes, hit.keyframe)
        result: Result = {
            "id": item.id,
            "item": item.name,
            "members": [item.name],
            "kind": item.kind,
            "title": item.title or item.name,
            "description": item.description[:DESCRIPTION_LENGTH],
            "width": item.width,
            "height": item.height,
            "duration": item.duration,
            "taken_at": item.taken_at,
            "start": layout.shot_start.item(layout.shot.item(hit.keyframe)) if timed else None,
            "end": layout.shot_end.item(layout.shot.item(last)) if timed else None,
            "score": round(hit.score, 5),
            "keyframes": self.keyframes(ids, item.kind),
            "why": why,
        }
        if hit.steps:
            result["steps"] = [None if step is None else self.keyframes([step], item.kind)[0] for step in hit.steps]
        return result

    def _neighbour(self, item: Item, direction: int) -> Neighbour | None:
        """The photo taken just before or after, even if that was on another day."""
        if item.kind != "photo":
            return None
        layout = self._layout
        place = int(layout.place[item.first_keyframe])
        beside = place + direction
        if not (0 <= beside < len(layout.order) and layout.timeline[beside] == layout.timeline[place]):
            # Timelines run newest first, and each runs oldest first.
            photos = np.flatnonzero(layout.kind[layout.item[layout.order]] == PHOTO)
            timelines = layout.timeline[photos]
            beyond = timelines[(timelines - layout.timeline[place]) * direction < 0]
            if not len(beyond):
                return None
            beside = photos[timelines == beyond[-1]][0] if direction > 0 else photos[timelines == beyond[0]][-1]
        keyframe = int(layout.order[beside])
        return {"id": int(layout.item[keyframe]), "keyframe": self.keyframes([keyframe], "photo")[0]}
