"""What a run is likely to cost, from a sample of its files."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from statistics import fmean

from tapseek.ingest import jobs
from tapseek.ingest.runner import Runner, Task
from tapseek.media.file_types import PHOTOS
from tapseek.media.records import Facts, MediaFile
from tapseek.models.encoder import cores
from tapseek.models.record import ALIASES, ModelRecord

SAMPLES_FOR_EACH_TYPE = 6
# A run with fewer files and bytes than this ends too soon to need an estimate.
MANY_FILES, MANY_BYTES = 200, 50_000_000

SECONDS_FOR_EACH_KEYFRAME = 3.0
BYTES_FOR_EACH_KEYFRAME = 18_000
PATCHES_FOR_EACH_KEYFRAME = 16
# Seconds of one core.
EMBED_KEYFRAME, EMBED_KEYFRAME_FAST, READ_KEYFRAME = 0.08, 0.03, 0.2
DECODE_MEGAPIXEL_SECOND, HEAR_SECOND = 0.06, 0.1


@dataclass(frozen=True)
class Estimate:
    samples: dict[str, list[tuple[MediaFile, Facts]]]  # of recordings, by file extension
    is_long: bool

    def seconds_in(self, file: MediaFile) -> float:
        sample = self._like(file)
        return file.size * sum(facts.duration or 0 for _, facts in sample) / (sum(f.size for f, _ in sample) or 1)

    def keyframes_in(self, file: MediaFile) -> float:
        if file.path.suffix.lower() in PHOTOS:
            return 1
        if not self.is_long:
            return 1 + file.size / 500_000
        return max(1, self.seconds_in(file) / SECONDS_FOR_EACH_KEYFRAME)

    def wording(self, files: Sequence[MediaFile], stages: Collection[str], model: str) -> str:
        keyframes = sum(map(self.keyframes_in, files))
        decoding = hearing = 0.0
        for file in files:
            if sample := [facts for _, facts in self._like(file)]:
                megapixels = fmean((facts.width or 0) * (facts.height or 0) for facts in sample) / 1e6
                decoding += self.seconds_in(file) * megapixels * DECODE_MEGAPIXEL_SECOND
                hearing += self.seconds_in(file) * fmean(facts.has_sound for facts in sample) * HEAR_SECOND
        first = decoding + keyframes * _embedding_seconds(model)
        later = hearing * ("speech" in stages) + (decoding + keyframes * READ_KEYFRAME) * ("ocr" in stages)
        text = f"{len(files):,} files to index: about {_duration(first / cores())} for the pictures"
        text += f", then {_duration(later / cores())} for speech and on-screen text" if later else ""
        return f"{text}, and {max(1, keyframes * BYTES_FOR_EACH_KEYFRAME / 1e6):,.0f} MB of disk."

    def _like(self, file: MediaFile) -> list[tuple[MediaFile, Facts]]:
        return self.samples.get(file.path.suffix.lower(), [])


def estimate(runner: Runner, files: Sequence[MediaFile]) -> Estimate:
    samples: dict[str, list[tuple[MediaFile, Facts]]] = defaultdict(list)
    if is_long := len(files) >= MANY_FILES or sum(file.size for file in files) >= MANY_BYTES:
        by_type = defaultdict(list)
        for file in files:
            if (suffix := file.path.suffix.lower()) not in PHOTOS:
                by_type[suffix].append(file)
        chosen = [file for same in by_type.values() for file in same[:: -(-len(same) // SAMPLES_FOR_EACH_TYPE)]]

        def store(file: MediaFile, facts: Facts) -> None:
            samples[file.path.suffix.lower()].append((file, facts))

        skip = runner.writer.skip_file
        tasks = [Task(f.path, 1, jobs.measure, (f.path,), partial(store, f), partial(skip, f)) for f in chosen]
        runner.run("Sampling", tasks, len(tasks), len(tasks), publish=False)
    return Estimate(dict(samples), is_long)


def regions_cost(keyframes: int, model: ModelRecord) -> str:
    patches = keyframes * PATCHES_FOR_EACH_KEYFRAME
    time, disk = _duration(patches * _embedding_seconds(model.name) / cores()), patches * 2 * model.dimensions / 1e6
    return f"Regions of {keyframes:,} keyframes: about {time} and {max(1, disk):,.0f} MB of disk."


def _embedding_seconds(model: str) -> float:
    return EMBED_KEYFRAME_FAST if model == ALIASES["fast"] else EMBED_KEYFRAME


def _duration(seconds: float) -> str:
    return f"{seconds / 3600:.1f} hours" if seconds > 5400 else f"{max(1, round(seconds / 60))} min"
