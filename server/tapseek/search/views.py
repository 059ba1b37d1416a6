"""Shapes hits and items into the replies that clients show."""

from collections.abc import Sequence

import numpy as np

from tapseek.collection.arrays import Ids
from tapseek.collection.generation import Generation
from tapseek.collection.layout import AUDIO, KINDS, PHOTO
from tapseek.collection.records import Item
from tapseek.search.ranking import Hit
from tapseek.search.reply import Details, EventView, KeyframeView, Neighbour, Reason, Result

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
        results = [self._result(hit, items[i], said, alone) for hit, i, said in zip(hits, item_ids, why, strict=True)]
        events = [(result, hit.event) for result, hit in zip(results, hits, strict=True) if hit.event]
        for result, event in events:
            result["event"] = self._event(event.members)
            result["keyframes"] += self.keyframes(event.shown, "photo")
        names = self._generation.catalog.names(i for result, _ in events for i in result["event"]["item_ids"])
        for result, _ in events:
            result["members"] = [names[i] for i in result["event"]["item_ids"]]
        return results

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
            "place": self.place_of(np.array([item.first_keyframe])),
            "keyframes": self.keyframes(range(item.first_keyframe, item.first_keyframe + item.keyframes), item.kind),
            "transcript": [{"start": cue.start, "end": cue.end, "text": cue.text} for cue in transcript],
            "previous": self._neighbour(item, -1),
            "next": self._neighbour(item, 1),
            "media": f"/media/{item.id}{self._suffix}",
            "original": f"/media/{item.id}/original{self._suffix}",
        }

    def keyframes(self, ids: Sequence[int], kind: str) -> list[KeyframeView]:
        if kind == "photo":
            pairs = zip(ids, self._layout.item.take(ids).tolist(), strict=True)
            return [{"id": id_, "time": None, "thumbnail": self._address(id_), "item_id": item} for id_, item in pairs]
        return [
            {"id": id_, "time": time, "thumbnail": None if kind == "audio" else self._address(id_)}
            for id_, time in zip(ids, self._layout.time.take(ids).tolist(), strict=True)
        ]

    def thumbnail(self, keyframe: int) -> str | None:
        return None if self._layout.kind[self._layout.item[keyframe]] == AUDIO else self._address(keyframe)

    def place_of(self, keyframes: Ids) -> str:
        """The name of the place in the middle of those that have one."""
        places = self._generation.places
        numbers = places.place[self._layout.item[keyframes]]
        numbers = numbers[places.known[numbers]]
        return places.names[numbers[len(numbers) // 2]].label if len(numbers) else ""

    def _address(self, keyframe: int) -> str:
        return f"/thumbnails/{keyframe}.jpg{self._suffix}"

    def _event(self, members: Ids) -> EventView:
        items = self._layout.item[members]
        first, last = self._layout.taken_at[items[[0, -1]]].astype("datetime64[s]").tolist()
        place = self.place_of(members)
        return {"first": first.isoformat(), "last": last.isoformat(), "place": place, "item_ids": items.tolist()}

    def _step(self, keyframe: int, of: Item) -> KeyframeView:
        """A step that lies a gap away may be in another item, of another kind."""
        item = self._layout.item.item(keyframe)
        view = self.keyframes([keyframe], KINDS[self._layout.kind[item]])[0]
        if view["time"] is None and np.isfinite(taken_at := self._layout.taken_at[item]):
            view["taken_at"] = str(taken_at.astype("datetime64[s]"))
        return view if item == of.id else {**view, "item_id": item}

    def _result(self, hit: Hit, item: Item, why: list[Reason], alone: bool) -> Result:
        layout, timed = self._layout, item.kind != "photo"
        last = max([hit.keyframe, *(step for step in hit.steps if step is not None and layout.item[step] == item.id)])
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
            result["steps"] = [None if step is None else self._step(step, item) for step in hit.steps]
        if hit.outside:
            result["outside"] = True
        if hit.unconfirmed:
            result["unconfirmed"] = True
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
