"""Known-item search on MSR-VTT clips, beside "mean plus best frame" over four frames with the same model.

python experiments/ranking.py

The defaults were chosen on the first half of each clip's other captions. This reports on the second half, and on the
standard queries. With `--second-model fast`, that model's list is fused in too.
"""

import av
import click
import numpy as np

from measuring import SHARED, indexed, labels, other_captions, paired_interval
from tapseek.models.encoder import ImageEncoder, Vectors, unit
from tapseek.search.encoders import text_encoder


def four_frames(encoder: ImageEncoder, name: str) -> Vectors:
    with av.open(SHARED / "data" / "msrvtt-300" / "media" / f"{name}.mp4") as video:
        frames = list(video.decode(video=0))
    return encoder.embed(frames[int((part + 0.5) * len(frames) / 4)].to_image() for part in range(4))


@click.command()
@click.option("--second-model")
def main(second_model: str | None) -> None:
    searcher, clips = indexed("msrvtt-300", second_model=second_model), labels("msrvtt-300")
    model = searcher.generation.model.name
    encoder = ImageEncoder(model)
    frames = np.array([four_frames(encoder, clip["id"]) for clip in clips])
    means = unit(frames.mean(axis=1))

    def hits(number: int, text: str) -> tuple[bool, bool]:
        query = text_encoder(model).embed(text)
        plain = ((frames @ query).max(axis=1) + means @ query).argmax() == number
        return plain, searcher.search(text, limit=1)["results"][0]["item"] == clips[number]["id"]

    held_out = [captions[len(captions) // 2 :] for captions in map(other_captions, clips)]
    for title, queries in (("Held-out captions", held_out), ("Standard queries", [[c["query_1ka"]] for c in clips])):
        plain, ours = np.array([np.mean([hits(n, t) for t in texts], axis=0) for n, texts in enumerate(queries)]).T
        print(f"{title} ({sum(map(len, queries))}): R@1 {ours.mean():.3f} against {plain.mean():.3f}, ", end="")
        print(paired_interval(ours - plain))


if __name__ == "__main__":
    main()
