"""Fusion on a collection where some clips have titles, some speech, some misleading text and some none.

python experiments/mixed.py

The clips are MSR-VTT's. A title is a rare word and one of the clip's captions; a misleading title is a caption of a
clip that has no true text; speech is sentences of the Vaswani abstracts. No topic is indexed word for word: it is
another caption, or a few of the spoken words in another order, or a rare spoken word misspelt.
"""

import json
import random
import re
import shutil
from collections import defaultdict
from pathlib import Path

import click
import numpy as np
import wordfreq

from measuring import SHARED, WORK, indexed, labels, other_captions
from tapseek.collection.terms import STOP_WORDS
from tapseek.search.searcher import Searcher

LISTS = ("visual", "metadata", "speech", "phonetic")
RESPELLINGS = [("ph", "f"), ("ss", "s"), ("ll", "l"), ("ee", "ea"), ("er", "ur"), ("an", "en"), ("o", "a"), ("i", "e")]
TOPICS_FOR_A_CLIP = 4

Topic = tuple[str, str, str]  # kind, text and target


def misspelt(word: str) -> str:
    """As someone who had only heard it might write it. Nothing checks that it keeps its phonetic code."""
    return next((word[0] + word[1:].replace(a, b, 1) for a, b in RESPELLINGS if a in word[1:]), word + "e")


def build(media: Path, tuning: bool) -> list[Topic]:
    chance, clips = random.Random(tuning), labels("msrvtt-300")
    chance.shuffle(clips)
    rare = [word for word in wordfreq.top_n_list("en", 60_000)[25_000:] if word.isascii() and word.isalpha()]
    rare = chance.sample([word for word in rare if len(word) > 5], len(clips))
    abstracts = re.findall(r"</DOCNO>(.*?)</DOC>", (SHARED / "formats/vaswani/doc-text.trec").read_text(), re.DOTALL)
    abstracts = chance.sample([words for text in abstracts if len(words := text.split()) >= 30], len(clips))

    def captions(number: int) -> list[str]:
        every = other_captions(clips[number % len(clips)])
        return every[: len(every) // 2] if tuning else every[len(every) // 2 :]

    topics: list[Topic] = []
    for number, clip in enumerate(clips):
        name, word, (written, *asked) = clip["id"], rare[number], captions(number)
        asked = asked[:TOPICS_FOR_A_CLIP]
        shutil.copy2(SHARED / "data/msrvtt-300/media" / f"{name}.mp4", media)
        title = {0: f"{word}: {written}", 2: captions(number + 1)[0]}.get(number % 4)
        if title:
            (media / f"{name}.info.json").write_text(json.dumps({"id": name, "title": title}))
        if number % 4 == 0:
            short = [f"{word} {' '.join(text.split()[-2:])}" for text in asked[2:]]
            topics += [("title", text, name) for text in [*asked[:2], *short]]
        elif number % 4 == 1:
            cues = [abstracts[number][at : at + 10] for at in (0, 10, 20)]
            cues[1].insert(5, word)
            srt = (
                f"{n + 1}\n00:00:0{3 * n},000 --> 00:00:0{3 * n + 3},000\n{' '.join(c)}\n\n" for n, c in enumerate(cues)
            )
            (media / f"{name}.srt").write_text("".join(srt))
            for cue in (cues[0], cues[2]):
                content = [w for w in cue if w not in STOP_WORDS]
                topics.append(("speech", " ".join(chance.sample(content, min(3, len(content)))[::-1]), name))
            topics += [("misspelt", text, name) for text in (misspelt(word), f"{asked[0]} about {misspelt(word)}")]
        else:
            topics += [("visual", text, name) for text in asked]
    indexed_texts = {captions(number)[0] for number in range(len(clips))}
    return [topic for topic in topics if topic[1] not in indexed_texts]


def mixed_collection(tuning: bool) -> tuple[Searcher, list[Topic]]:
    name = "mixed-tuning" if tuning else "mixed"
    for folder in (media := WORK / f"{name}-media", WORK / name):
        shutil.rmtree(folder, ignore_errors=True)
    # The clips are known by their content, so a copy of their collection only has to read the new sidecars.
    shutil.copytree(indexed("msrvtt-300").collection.path, WORK / name)
    media.mkdir()
    topics = build(media, tuning)
    return indexed(name, media=media), topics


def recall_at_1(searcher: Searcher, topics: list[Topic], lists: tuple[str, ...]) -> dict[str, float]:
    weights = searcher.settings.weights.model_copy(update=dict.fromkeys(set(LISTS) - set(lists), 0))
    using = Searcher(searcher.collection, settings=searcher.settings.model_copy(update={"weights": weights}))
    hits = defaultdict(list)
    for kind, text, target in topics:
        (best,) = using.search(text, limit=1)["results"]
        for group in (kind, "all"):
            hits[group].append(best["item"] == target and best["score"] > 0)
    return {kind: 100 * np.mean(hits[kind]) for kind in ("title", "speech", "misspelt", "visual", "all")}


@click.command()
@click.option("--tuning", is_flag=True, help="Use the half of the captions that the defaults were chosen on.")
def main(tuning: bool) -> None:
    searcher, topics = mixed_collection(tuning)
    rows = {"fusion": LISTS, **{f"{name} alone": (name,) for name in LISTS}}
    rows |= {f"without {name}": tuple(set(LISTS) - {name}) for name in LISTS}
    print(f"R@1 over {len(topics)} topics\n| Lists | Title | Speech | Misspelt | Visual | All |\n" + "| --- " * 6 + "|")
    for title, lists in rows.items():
        print(f"| {title} | " + " | ".join(f"{x:.1f}" for x in recall_at_1(searcher, topics, lists).values()) + " |")


if __name__ == "__main__":
    main()
