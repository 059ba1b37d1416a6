"""The visual pass of `tapseek index` beside the baseline, each from start-up to a finished index. Run it alone.

python experiments/indexing_speed.py [photos] [videos] [clips]
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import click
import numpy as np

import tapseek
from measuring import SHARED, labels, other_captions
from tapseek.models.encoder import prepare, unit
from tapseek.search.encoders import text_encoder

SETS = {"photos": "coco-287", "videos": "msrvtt-300", "clips": "clips"}


def run_baseline(kind: str, frames_in_a_shot: int, out: Path) -> None:
    from baseline import Baseline

    paths = sorted(p for p in (SHARED / "data" / SETS[kind] / "media").iterdir() if p.suffix != ".vtt")
    baseline = Baseline(prepare("default").name)
    vectors = (
        baseline.index_photos(paths)[:, None] if kind == "photos" else baseline.index_videos(paths, frames_in_a_shot)
    )
    np.savez(out, **{path.stem: rows for path, rows in zip(paths, vectors, strict=True)})


def seconds(*command: object) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *map(str, command)], check=True, capture_output=True)
    return time.perf_counter() - start


def recall_at_1(kind: str, collection: Path, stored: Path) -> tuple[float, float]:
    """Tapseek's, and the baseline's by mean plus best frame. One text encoder serves both, to compare the pictures."""
    searcher, frames = tapseek.open(collection), dict(np.load(stored))
    encoder, names = text_encoder(searcher.generation.model.name), list(frames)
    means, hits = np.array([unit(rows.mean(axis=0)) for rows in frames.values()]), []
    for item in labels(SETS[kind]):
        for text in other_captions(item)[-3:]:
            query = encoder.embed(text)
            theirs = names[np.argmax([(rows @ query).max() for rows in frames.values()] + means @ query)]
            hits.append((searcher.search(text, limit=1)["results"][0]["item"] == item["id"], theirs == item["id"]))
    return tuple(np.mean(hits, axis=0))


@click.command()
@click.argument("kinds", nargs=-1, type=click.Choice(list(SETS)))
@click.option("--frames", default=3, show_default=True, help="The baseline's keyframes in a shot.")
@click.option("--baseline-to", type=click.Path(path_type=Path), hidden=True)
def main(kinds: tuple[str, ...], frames: int, baseline_to: Path | None) -> None:
    if baseline_to:
        run_baseline(kinds[0], frames, baseline_to)
        return
    prepare("default")
    for kind in kinds or SETS:
        with tempfile.TemporaryDirectory() as scratch:
            collection, stored = Path(scratch, "collection"), Path(scratch, "baseline.npz")
            media = SHARED / "data" / SETS[kind] / "media"
            ours = seconds("-m", "tapseek", "index", media, "-c", collection, "--stages", "visual")
            theirs = seconds(__file__, kind, "--frames", frames, "--baseline-to", stored)
            figures = {"seconds": [ours, theirs], "R@1": recall_at_1(kind, collection, stored)}
            figures["keyframes"] = [
                tapseek.open(collection).summary()["keyframes"],
                sum(map(len, np.load(stored).values())),
            ]
            pairs = {name: np.round(pair, 3).tolist() for name, pair in figures.items()}
            print(f"{kind}: {theirs / ours:.2f} times the baseline's rate. Tapseek, baseline: {json.dumps(pairs)}")


if __name__ == "__main__":
    main()
