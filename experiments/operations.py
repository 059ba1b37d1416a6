"""Times every operation that a user waits for, on a small and a large collection. Run it alone on the machine.

python experiments/operations.py [KEYFRAMES]
"""

import itertools
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import coco
import tapseek
from measuring import indexed, labels, other_captions
from search_speed import Client, collection_of, milliseconds, serve

TURNS = 9
LOOP = [(0.2, 0.2), (0.7, 0.2), (0.7, 0.8), (0.2, 0.8)]
_TEXTS = iter(dict.fromkeys(t for clip in labels("msrvtt-300") for t in other_captions(clip) if "then" not in t))


def requests(client: Client, turn: int) -> dict[str, Callable[[], object]]:
    served, keyframe, photo = client.served, client.seen[turn], coco.DATA / "media" / f"{coco.photos()[turn].name}.jpg"

    def get(path: str) -> Callable[[], object]:
        return lambda: client.http.get(served.url + path).raise_for_status()

    def ask(words: str = "", **query: object) -> Callable[[], object]:
        return lambda: client.search(text=words and words.format(next(_TEXTS)), **query)

    def by_picture() -> None:
        held = client.http.post(f"{served.url}/api/pictures", photo.read_bytes()).json()
        client.search(pictures=[held["id"]])

    def teach(path: str, field: str) -> None:
        client.post(path, {"name": f"thing {turn}", "examples": client.seen[turn : turn + 10]})
        client.search(**{field: [f"thing {turn}"]})
        client.post(f"{path}/forget", {"name": f"thing {turn}"})

    event = {"id": f"{np.random.default_rng().random()}", "type": "tap", "client_time": 0}
    return {
        "first screen": ask(hide=[turn]),
        **client.actions(turn),
        "date and place in words": ask("{} on a Saturday morning in Greece"),
        "a gap of three days": ask("{}", then=["an aeroplane three days earlier"]),
        "NOT": ask("{} NOT a person"),
        "upload and search by picture": by_picture,
        "circled object": ask(instances=[{"keyframe": keyframe, "outline": LOOP}]),
        "sketch": ask(sketch=[["#9cc1e6"] * 3, [None] * 3, [f"#{turn}a9e45"] * 3]),
        "same look": ask(similar_to=keyframe, same_look=True),
        "teach and use a concept": lambda: teach("/api/concepts", "concepts"),
        "teach and use an event": lambda: teach("/api/taught", "taught"),
        "suggestions": get(f"/api/suggest?text=a+s{'aeiouthcp'[turn]}"),
        "thumbnail": get(f"/thumbnails/{keyframe}.jpg"),
        "an item's details": get(f"/api/items/{turn}"),
        "a day": get(f"/api/day?shift={-86_400 * turn}"),
        "places": get("/api/places"),
        "map": lambda: client.post("/api/map", {"text": next(_TEXTS)}),
        "log an event": lambda: client.post("/api/log", {"events": [event]}),
    }


def over_http(folder: Path) -> dict[str, float]:
    times: dict[str, list[float]] = {}
    has_days = tapseek.open(folder).summary()["days"]
    with serve(folder) as served:
        client = Client(served, _TEXTS)
        for turn in range(TURNS):
            for name, action in requests(client, turn).items():
                if has_days or name != "a day":
                    times.setdefault(f"HTTP: {name}", []).append(milliseconds(action))
    return {name: float(np.median(values)) for name, values in times.items()}


def in_python(folder: Path) -> dict[str, float]:
    searcher = tapseek.open(folder)
    times = [milliseconds(partial(searcher.search, text)) for text in itertools.islice(_TEXTS, TURNS)]
    return {"Python: search": float(np.median(times))}


def commands(folder: Path, scratch: Path) -> dict[str, float]:
    """Each from the start of its process. The last ones change a copy."""
    names = [item.name for item in tapseek.open(folder).generation.catalog.items("id < 25")]
    (topics := scratch / "topics.tsv").write_text("".join(f"t{name}\t{next(_TEXTS)}\n" for name in names))
    (qrels := scratch / "qrels.txt").write_text("".join(f"t{name} 0 {name} 1\n" for name in names))
    coco.photos()[0].open().rotate(3).save(photo := scratch / "new.jpg")
    copy, judged = shutil.copytree(folder, scratch / "copy"), ["--topics", topics, "--qrels", qrels]
    lines = {
        "search": ["search", next(_TEXTS)],
        "items": ["items", "--json"],
        "status": ["status"],
        "doctor": ["doctor"],
        "evaluate, 25 topics": ["evaluate", *judged],
        "tune, 25 topics": ["tune", *judged],
        "label": ["label", "reading", "2019-05-06T10:00", "2019-05-06T11:00"],
        "index, one new photo": ["index", photo, "--stages=visual"],
        "index, nothing new": ["index", photo, "--stages=visual"],
        "remove": ["remove", photo],
    }

    def run(arguments: list) -> None:
        command = [sys.executable, "-m", "tapseek", *map(str, arguments), "-c", str(copy)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    return {f"Command: {name}": milliseconds(partial(run, arguments)) for name, arguments in lines.items()}


def main(keyframes: int = 1_000_000) -> None:
    columns = []
    for folder in (indexed("msrvtt-300").collection.path, collection_of(keyframes)):
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            columns.append(over_http(folder) | in_python(folder) | commands(folder, Path(scratch)))
    print(f"| Milliseconds | msrvtt-300 | {keyframes:,} keyframes |\n| --- | --- | --- |")
    for name in columns[-1]:
        print(f"| {name} | " + " | ".join(f"{one[name]:,.0f}" if name in one else "" for one in columns) + " |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
