"""Word error and speed of speech recognition, and the words that it invents for sound without speech.

python experiments/speech.py [THREADS]
"""

import re
import sys
import tempfile
import time
import wave
from pathlib import Path

import numpy as np

from measuring import SHARED
from tapseek.media.sound import mono_samples
from tapseek.media.tables import read_table
from tapseek.models.speech import RATE, Transcriber

SPEECH = SHARED / "formats/speech"


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower().replace("'", ""))


def edits(said: list[str], heard: list[str]) -> int:
    row = list(range(len(heard) + 1))
    for i, word in enumerate(said, 1):
        above, row = row, [i]
        for j, other in enumerate(heard):
            row.append(min(above[j] + (word != other), above[j + 1] + 1, row[j] + 1))
    return row[-1]


def write_wave(path: Path, samples: np.ndarray) -> Path:
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, 0, "NONE", ""))
        file.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    return path


def sounds_without_speech() -> dict[str, np.ndarray]:
    random = np.random.default_rng(0)
    t = np.arange(RATE // 2) / RATE
    pitches = 220 * 2 ** (random.choice([0, 2, 4, 7, 9, 12], 120) / 12)
    notes = [sum(np.sin(2 * np.pi * k * pitch * t) / k for k in range(1, 6)) * np.exp(-4 * t) for pitch in pitches]
    return {"silence": np.zeros(60 * RATE), "noise": random.normal(0, 0.1, 60 * RATE), "tune": np.hstack(notes) / 5}


def main(threads: int = 2) -> None:
    _, *rows = read_table(SPEECH / "transcripts.tsv")
    clips = [(next(SPEECH.rglob(Path(name).name)), float(seconds), words(text)) for name, seconds, text in rows]
    transcriber = Transcriber(threads)
    transcriber.transcribe(clips[0][0])

    def score(name: str, recordings: list[tuple[Path, float, list[str]]]) -> None:
        started, cpu_started = time.perf_counter(), time.process_time()
        heard = [words(" ".join(cue.text for cue in transcriber.transcribe(path))) for path, _, _ in recordings]
        length = sum(seconds for _, seconds, _ in recordings)
        speed, per_core = length / (time.perf_counter() - started), length / (time.process_time() - cpu_started)
        said = [text for _, _, text in recordings]
        error = sum(map(edits, said, heard)) / sum(map(len, said))
        print(f"{name}: word error {error:.1%}, {speed:.1f} times real time ({per_core:.1f} by CPU time)")

    score(f"{len(clips)} clips", clips)
    with tempfile.TemporaryDirectory() as folder:
        joined = np.concatenate([piece for path, _, _ in clips for piece in mono_samples(path, RATE)])
        text = [word for _, _, said in clips for word in said]
        score("joined into one", [(write_wave(Path(folder, "joined.wav"), joined), len(joined) / RATE, text)])
        for name, samples in sounds_without_speech().items():
            cues = transcriber.transcribe(write_wave(Path(folder, "sound.wav"), samples))
            print(f"a minute of {name}: {sum(len(cue.text.split()) for cue in cues)} words")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
