"""`tapseek index` on a large unchanged folder, and its peak memory on long videos.

python experiments/large_inputs.py [unchanged] [memory]
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import av
import numpy as np
import psutil
from PIL import Image

FILES = 10_000


def index(media: Path, folder: Path, *options: str) -> tuple[float, float]:
    """Seconds, and the peak megabytes of its largest process."""
    command = [sys.executable, "-m", "tapseek", "index", str(media), "-c", str(folder), "--model=fast", *options]
    start, peak = time.perf_counter(), 0
    with psutil.Popen(command, stderr=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as run:
        while run.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, *(process.memory_info().rss for process in [run, *run.children(recursive=True)]))
            time.sleep(0.05)
    assert run.returncode == 0
    return time.perf_counter() - start, peak / 1e6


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


def unchanged(scratch: Path) -> None:
    random = np.random.default_rng(0)
    for number in range(FILES):
        (folder := scratch / "media" / str(number // 500)).mkdir(parents=True, exist_ok=True)
        Image.fromarray(random.integers(256, size=(4, 4, 3), dtype=np.uint8)).save(folder / f"{number}.png")
    for name in ("First", "Second"):
        seconds, peak = index(scratch / "media", scratch / "collection", "--stages=visual")
        print(f"{name} run over {FILES:,} files: {seconds:.1f} s, {peak:.0f} MB", flush=True)


def memory(scratch: Path) -> None:
    for minutes in (10, 120):
        write_long_video(path := scratch / f"{minutes}.mp4", minutes)
        seconds, peak = index(path, scratch / f"{minutes}")
        print(f"{minutes} minutes through the default stages: {seconds:.0f} s, peak {peak:.0f} MB", flush=True)


if __name__ == "__main__":
    for part in sys.argv[1:] or ("unchanged", "memory"):
        with tempfile.TemporaryDirectory() as home:
            {"unchanged": unchanged, "memory": memory}[part](Path(home))
