"""A simulated searcher on MSR-VTT clips, with and without "more like this": python experiments/feedback.py

It types one of a clip's other captions, sees ten new results a screen, and likes the one nearest to its target. Another
model (ViT-B/32) is the judge of that, with Gaussian noise of half the screen's standard deviation.
"""

import click
import numpy as np

from measuring import indexed, labels, other_captions
from tapseek.models.encoder import Vectors, unit
from tapseek.search.searcher import Searcher

SCREENS, ON_A_SCREEN = 4, 10


def judge_vectors() -> dict[str, Vectors]:
    generation = indexed("msrvtt-300", "fast").generation
    rows = generation.vectors.rows[:, :-1].astype(np.float32)
    return {i.name: unit(rows[i.first_keyframe :][: i.keyframes].mean(axis=0)) for i in generation.items()}


def screens_needed(searcher: Searcher, judge: dict[str, Vectors], text: str, target: str, seed: int) -> int:
    chance = np.random.default_rng(seed)
    like, seen, shown = [], [], set()
    for screen in range(1, SCREENS + 1):
        results = searcher.search(text, like=like, seen=seen, limit=screen * ON_A_SCREEN)["results"]
        results = [result for result in results if result["item"] not in shown][:ON_A_SCREEN]
        shown |= {result["item"] for result in results}
        if target in shown:
            return screen
        nearness = np.array([judge[result["item"]] @ judge[target] for result in results])
        seen += [result["keyframes"][0]["id"] for result in results]
        like.append(seen[-ON_A_SCREEN:][np.argmax(nearness + chance.normal(0, nearness.std() / 2, len(nearness)))])
    return SCREENS + 1


@click.command()
@click.option("--tuning", is_flag=True, help="Use the half of the captions that the defaults were chosen on.")
def main(tuning: bool) -> None:
    searcher, judge = indexed("msrvtt-300"), judge_vectors()
    paging, liking = [], []
    for clip in labels("msrvtt-300"):
        captions, target = other_captions(clip), searcher.generation.item_named(clip["id"])
        for text in captions[: len(captions) // 2] if tuning else captions[len(captions) // 2 :]:
            ranked = [result["id"] for result in searcher.search(text, limit=SCREENS * ON_A_SCREEN)["results"]]
            paging.append(ranked.index(target.id) // ON_A_SCREEN + 1 if target.id in ranked else SCREENS + 1)
            liking.append(screens_needed(searcher, judge, text, target.name, seed=len(paging)))
    print(f"Simulated searcher, {len(paging)} queries. Targets still missing:")
    for screen in range(1, SCREENS + 1):
        without, with_likes = (np.mean(np.array(needed) > screen) for needed in (paging, liking))
        print(f"  screen {screen}: paging {without:.1%}, with likes {with_likes:.1%}, ratio {with_likes / without:.2f}")


if __name__ == "__main__":
    main()
