"""What the experiments share: the outside data, collections made from it, and paired intervals."""

import json
import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

import tapseek
from tapseek.search.searcher import Searcher

SHARED = Path(os.environ.get("TAPSEEK_SHARED", Path(__file__).parents[2] / "shared"))
# Collections are kept between runs, since indexing takes longer than most experiments.
WORK = Path(os.environ.get("TAPSEEK_EXPERIMENTS", Path(__file__).parents[1] / "indexes" / "experiments"))


def indexed(
    name: str,
    model: str = "default",
    media: Path | None = None,
    stages: tuple[str, ...] = ("visual",),
    second_model: str | None = None,
) -> Searcher:
    folder = WORK / ((name if model == "default" else f"{name}-{model}") + (f"+{second_model}" if second_model else ""))
    media = media or SHARED / "data" / name / "media"
    tapseek.index(media, folder, model=model, second_model=second_model, stages=stages)
    return tapseek.open(folder)


def labels(name: str) -> list[dict]:
    return [json.loads(line) for line in (SHARED / "data" / name / "labels.jsonl").read_text().splitlines()]


def other_captions(clip: dict) -> list[str]:
    """A clip's distinct captions apart from its standard query. The first half is for tuning, the rest for testing."""
    captions = dict.fromkeys(caption.strip() for caption in clip["captions"])
    return [caption for caption in captions if caption != clip.get("query_1ka", "").strip()]


def paired_interval(differences: ArrayLike) -> str:
    """The mean in points with its 95% interval. Give one value for each clip, since a clip's captions are alike."""
    from scipy import stats

    points = 100 * np.asarray(differences, float)
    low, high = stats.ttest_1samp(points, 0).confidence_interval()
    return f"{points.mean():+.1f} points (95% interval {low:+.1f} to {high:+.1f})"
