"""Does a five-word quote find its video, which has no subtitles? python experiments/quotes.py

Each recording of speech becomes a video: a silent lead of random length, then the voice, over shots of four seconds.
Every five words of a reference transcript make a quote, whose time is estimated from its letters.
"""

import random
from pathlib import Path

import av
import numpy as np

import coco
from measuring import SHARED, WORK, indexed
from speech import words
from tapseek.media.sound import mono_samples
from tapseek.media.tables import read_table
from tapseek.models.speech import RATE

SHOT_SECONDS, QUOTE_WORDS = 4, 5


def write_video(path: Path, voice: Path, lead: int, chance: random.Random) -> None:
    samples = np.concatenate([np.zeros(lead * RATE, np.float32), *mono_samples(voice, RATE)])
    with av.open(path, "w") as video:
        pictures = video.add_stream("libx264", 2, {"preset": "veryfast"}, width=320, height=240)
        sound = video.add_stream("aac", RATE, layout="mono")
        for number in range(2 * len(samples) // RATE + 1):
            if number % (2 * SHOT_SECONDS) == 0:
                shown = chance.choice(coco.photos()).open().resize((320, 240))
            video.mux(pictures.encode(av.VideoFrame.from_image(shown)))
        frame = av.AudioFrame.from_ndarray(samples[None], "fltp", "mono")
        frame.sample_rate = RATE
        video.mux([*sound.encode(frame), *sound.encode(), *pictures.encode()])


def main() -> None:
    speech, media, quotes = SHARED / "formats" / "speech", WORK / "spoken-media", []
    media.mkdir(parents=True, exist_ok=True)
    for number, (name, seconds, text) in enumerate(read_table(speech / "transcripts.tsv")[1:]):
        chance, said = random.Random(number), text.split()
        lead = chance.randrange(12)
        for start in range(len(said) - QUOTE_WORDS + 1):
            quote = " ".join(said[start : start + QUOTE_WORDS])
            through = (len(" ".join(said[:start])) + len(quote) / 2) / len(text)
            quotes.append((" ".join(words(quote)), f"{number}", lead + through * float(seconds)))
        if not (path := media / f"{number}.mp4").exists():
            write_video(path, next(speech.rglob(Path(name).name)), lead, chance)
    searcher, first, timely = indexed("spoken", media=media, stages=("visual", "speech")), [], []
    for quote, name, moment in quotes:
        (best,) = searcher.search(quote, limit=1)["results"]
        first.append(best["item"] == name)
        shots_apart = abs(best["keyframes"][0]["time"] // SHOT_SECONDS - moment // SHOT_SECONDS)
        timely.append(first[-1] and shots_apart <= 1)
    print(
        f"{len(quotes)} quotes: video first {np.mean(first):.1%}, and within a shot of the time {np.mean(timely):.1%}"
    )


if __name__ == "__main__":
    main()
