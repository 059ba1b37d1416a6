"""Small things, instances, taught concepts and sketches on COCO photos.

python experiments/regions.py [small] [instances] [concepts] [sketches] [costs]
"""

import io
import shutil
import tempfile
import time
from collections.abc import Collection
from pathlib import Path

import click
import numpy as np

import coco
import tapseek
from measuring import WORK, indexed, paired_interval
from sketches import sketch_of
from tapseek.collection import looks
from tapseek.collection.looks import LOOK_BYTES
from tapseek.search.searcher import Searcher

SMALL = 0.02  # of the picture
TAUGHT_FROM, FEWEST_PHOTOS, DRAWS = 10, 15, 5
WITH_REGIONS = ("visual", "regions")


def with_regions() -> Searcher:
    return indexed("coco-287-regions", media=coco.DATA / "media", stages=WITH_REGIONS)


def ranked(searcher: Searcher, **query: object) -> list[str]:
    return [result["item"] for result in searcher.search(group="item", limit=1000, **query)["results"]]


def average_precision(ranking: list[str], relevant: Collection[str], left_out: Collection[str] = ()) -> float:
    ranks = np.flatnonzero([name in relevant for name in ranking if name not in left_out]) + 1
    return float(np.sum(np.arange(1, len(ranks) + 1) / ranks) / len(relevant))


def compare(title: str, ours: list[float], other: list[float]) -> None:
    ratio, gain = np.mean(ours) / np.mean(other), paired_interval(np.subtract(ours, other))
    print(f"{title}: {np.mean(ours):.3f} against {np.mean(other):.3f}, {ratio:.2f} times, {gain}")


def small() -> None:
    searchers, photos, precisions = (with_regions(), indexed("coco-287")), coco.photos(), []
    for label in coco.labels():
        if tiny := {photo.name for photo in photos if 0 < photo.largest(label) < SMALL}:
            larger = {photo.name for photo in photos if photo.largest(label) >= SMALL}
            precisions.append([average_precision(ranked(one, text=label), tiny, larger) for one in searchers])
    compare(f"mAP for {len(precisions)} small things, with patches and without", *np.transpose(precisions))
    firsts = [
        [np.mean([one.search(text, limit=1)["results"][0]["item"] == p.name for text in p.captions]) for p in photos]
        for one in searchers
    ]
    compare("R@1 for captions, with patches and without", *firsts)


def instances() -> None:
    if not (media := WORK / "pasted-media").exists():
        coco.write_pasted(media)
    if not (WORK / "pasted").exists():
        shutil.copytree(with_regions().collection.path, WORK / "pasted")
    searcher, precisions = indexed("pasted", media=media, stages=WITH_REGIONS), []
    for one in coco.instances():
        keyframe = searcher.generation.item_named(one.photo.name).first_keyframe
        one.photo.open().crop(one.box).save(crop := io.BytesIO(), "PNG")
        queries = (
            {"instances": [{"keyframe": keyframe, "outline": one.outline}]},
            {"similar_to": keyframe},
            {"pictures": [searcher.add_picture(crop.getvalue())]},
        )
        rankings = [ranked(searcher, **query) for query in queries]
        precisions.append([average_precision(ranking, one.pasted_names, [one.photo.name]) for ranking in rankings])
    circled, whole, cropped = np.transpose(precisions)
    compare(f"mAP for {len(circled)} objects, circled and by their whole photo", circled, whole)
    compare("The same, against their crop's similarity to whole frames", circled, cropped)


def concepts() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        searcher = tapseek.open(shutil.copytree(indexed("coco-287").collection.path, Path(scratch, "copy")))
        random, photos, precisions = np.random.default_rng(0), coco.photos(), []
        for label in coco.labels():
            if len(showing := [photo.name for photo in photos if photo.largest(label)]) < FEWEST_PHOTOS:
                continue
            draws = []
            for _ in range(DRAWS):
                examples = random.choice(showing, TAUGHT_FROM, replace=False).tolist()
                rankings = [ranked(searcher, text=label), ranked(searcher, text=f"a photo of a {label}")]
                for name in (label, "number 1"):
                    searcher.teach_concept(name, [searcher.generation.item_named(n).first_keyframe for n in examples])
                    rankings.append(ranked(searcher, concepts=[name]))
                    searcher.collection.annotations.forget("concept", name)
                draws.append([average_precision(one, set(showing) - set(examples), examples) for one in rankings])
            precisions.append(np.mean(draws, axis=0))
    bare, prompted, named, unnamed = np.transpose(precisions)
    zero_shot = max(bare, prompted, key=np.mean)
    compare(f"mAP for {len(named)} concepts, taught and zero-shot (the better of two wordings)", named, zero_shot)
    compare("The same, taught under a meaningless name", unnamed, zero_shot)


def sketches() -> None:
    searcher, random = indexed("coco-287"), np.random.default_rng(1)
    ranks = [ranked(searcher, sketch=sketch_of(p.open(), random)).index(p.name) + 1 for p in coco.photos()]
    print(f"Simulated sketches of {len(ranks)} photos: first {np.mean(np.equal(ranks, 1)):.1%}, ", end="")
    print(f"in the top 10 {np.mean(np.less_equal(ranks, 10)):.1%}")


def costs() -> None:
    """The times of the other queries are in `operations.py`."""
    for name, searcher in (("with", with_regions()), ("without", indexed("coco-287"))):
        timings = [searcher.search(label)["timings"] for label in coco.labels()]
        rest = np.median([one["total"] - one["encode"] for one in timings])
        print(f"A search {name} regions: {rest:.1f} ms after encoding")
    with tempfile.TemporaryDirectory() as scratch:
        folder, count = Path(scratch, "photos"), 40
        paths = sorted((coco.DATA / "media").iterdir())[:count]
        tapseek.index(paths, folder, stages=["visual"])
        looks._describe_thumbnail.cache_clear()
        start = time.perf_counter()
        looks.update_looks(folder, 0, count)
        print(f"Descriptors: {1000 * (time.perf_counter() - start) / count:.1f} ms and {LOOK_BYTES} bytes a keyframe")
        start = time.perf_counter()
        tapseek.index([], folder, stages=["regions"])
        seconds, rows = time.perf_counter() - start, tapseek.open(folder).generation.patches.rows
        print(f"Regions: {seconds / count:.2f} s, {len(rows) / count:.1f} patches and {rows.nbytes / count:,.0f} bytes")


PARTS = {part.__name__: part for part in (small, instances, concepts, sketches, costs)}


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts: tuple[str, ...]) -> None:
    for name in parts or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()
