"""Shot detection, and the gate before text reading.

python experiments/media.py [shots] [gate]
"""

import sys
import time

import numpy as np

from measuring import SHARED
from tapseek.media.keyframes import keyframes
from tapseek.media.photo import open_photo
from tapseek.media.probe import probe
from tapseek.models.ocr import ScreenReader

DATA = SHARED / "data"


def shots() -> None:
    from scenedetect import AdaptiveDetector, detect

    path = DATA / "clips/media/tears-of-steel-battle-clip-medium.webm"
    started = time.perf_counter()
    theirs = [start.seconds for start, _ in detect(str(path), AdaptiveDetector())]
    between = time.perf_counter()
    frames = list(keyframes(path, probe(path), min_side=224))
    ended = time.perf_counter()
    ours = {frame.shot_start for frame in frames}
    agreed = sum(any(abs(start - other) < 0.1 for other in ours) for start in theirs)
    print(f"PySceneDetect: {len(theirs)} shots in {between - started:.2f} s, without keyframes")
    print(f"Tapseek: {len(ours)} shots, {agreed} of them the same, {len(frames)} keyframes in {ended - between:.2f} s")


def gate() -> None:
    reader = ScreenReader(threads=1)
    reader.read_closely(open_photo(next((DATA / "coco-287/media").iterdir())))
    rows = []
    for path in sorted((DATA / "coco-287/media").iterdir()):
        image = open_photo(path, min_side=720)
        started = time.process_time()
        passes = reader.may_show_text(image)
        between = time.process_time()
        rows.append((passes, len(reader.read_closely(image)), between - started, time.process_time() - between))
    passes, characters, gating, reading = np.array(rows).T
    print(
        f"gate: passes {passes.mean():.0%} of {len(rows)} photos, {passes[characters > 0].mean():.0%} of the "
        f"{(characters > 0).sum()} with text, and {passes @ characters / characters.sum():.0%} of the characters; "
        f"{1000 * (gating + passes * reading).mean():.0f} ms of CPU a photo, {1000 * reading.mean():.0f} ms without it"
    )


if __name__ == "__main__":
    parts = {"shots": shots, "gate": gate}
    for name in sys.argv[1:] or parts:
        parts[name]()
