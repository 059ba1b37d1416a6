"""Does "A, then B" prefer the video in that order? python experiments/sequences.py

Pairs of MSR-VTT clips are joined in both orders, and each pair is asked for by its clips' captions, both ways round.
"""

import random
from pathlib import Path

import av
import click
import numpy as np

from measuring import SHARED, WORK, indexed, labels, other_captions

CAPTION_PAIRS = 3


def join(names: list[str], out: Path) -> None:
    with av.open(out, "w") as joined:
        stream = joined.add_stream("libx264", 3, {"crf": "20", "preset": "veryfast"}, width=298, height=224)
        for name in names:
            with av.open(SHARED / "data" / "msrvtt-300" / "media" / f"{name}.mp4") as clip:
                for frame in clip.decode(video=0):
                    joined.mux(stream.encode(av.VideoFrame.from_image(frame.to_image())))
        joined.mux(stream.encode())


@click.command()
@click.option("--pairs", "count", default=30, show_default=True)
def main(count: int) -> None:
    clips = labels("msrvtt-300")
    random.Random(0).shuffle(clips)
    orders = [(a, b) for pair in zip(clips[: 2 * count : 2], clips[1::2], strict=False) for a, b in (pair, pair[::-1])]
    media = WORK / "joined-media"
    media.mkdir(parents=True, exist_ok=True)
    for a, b in orders:
        if not (out := media / f"{a['id']}-{b['id']}.mp4").exists():
            join([a["id"], b["id"]], out)
    searcher, right, first = indexed("joined", media=media), [], []
    for a, b in orders:
        for one, other in list(zip(other_captions(a), other_captions(b), strict=False))[-CAPTION_PAIRS:]:
            ranked = [result["item"] for result in searcher.search(f"{one}, then {other}", limit=1000)["results"]]
            rank = ranked.index(f"{a['id']}-{b['id']}")
            right.append(rank < ranked.index(f"{b['id']}-{a['id']}"))
            first.append(rank == 0)
    print(
        f"{len(right)} queries: right order above the wrong one {np.mean(right):.1%}, first of all {np.mean(first):.1%}"
    )


if __name__ == "__main__":
    main()
