"""Listing, shot detection, the memory that decoding takes, and the gate before text reading.

python experiments/media.py [listing] [shots] [memory] [gate]
"""

import os
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from multiprocessing import get_context
from pathlib import Path

import av
import numpy as np

from tapseek.media.discover import discover
from tapseek.media.keyframes import keyframes
from tapseek.media.photo import open_photo
from tapseek.media.probe import probe
from tapseek.models.ocr import ScreenReader

DATA = Path(os.environ.get("TAPSEEK_SHARED", "../shared")) / "data"


def listing() -> None:
    with tempfile.TemporaryDirectory() as root:
        for number in range(10_000):
            folder = Path(root, str(number // 500))
            folder.mkdir(exist_ok=True)
            (folder / f"{number}.jpg").write_bytes(b"x")
            (folder / f"{number}.jpg.json").write_bytes(b"x")
        started = time.process_time()
        count = len(discover([Path(root)]).files)
        print(f"listing: {count} files with a sidecar each in {time.process_time() - started:.2f} s of CPU")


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


def write_long_video(path: Path, minutes: int) -> None:
    """One encoded minute of twelve shots, repeated."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", 5, {"preset": "ultrafast"}, width=320, height=240)
        packets = []
        for number in range(300):
            blocks = np.random.default_rng(number // 25).integers(0, 256, (6, 8, 3), dtype=np.uint8)
            packets += stream.encode(av.VideoFrame.from_ndarray(blocks.repeat(40, 0).repeat(40, 1), "rgb24"))
        packets += stream.encode(None)
        for number in range(300 * minutes):
            packet = av.Packet(bytes(packets[number % 300]))
            packet.stream, packet.is_keyframe = stream, packets[number % 300].is_keyframe
            packet.time_base, packet.pts, packet.dts = Fraction(1, 5), number, number
            container.mux(packet)


def decode_and_weigh(path: Path) -> tuple[int, int]:
    count = sum(1 for _ in keyframes(path, probe(path), min_side=224))
    return count, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


def memory() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for minutes in (10, 120):
            with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
                path = Path(folder, f"{minutes}.mp4")
                pool.submit(write_long_video, path, minutes).result()
                count, kilobytes = pool.submit(decode_and_weigh, path).result()
            print(f"{minutes} minutes: {count} keyframes, peak memory {kilobytes / 1024:.0f} MB")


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
    parts = {"listing": listing, "shots": shots, "memory": memory, "gate": gate}
    for name in sys.argv[1:] or parts:
        parts[name]()
