"""The usual open system, written plainly: fp32 open_clip, PySceneDetect and a flat FAISS index.

It gets the same model and as many threads as Tapseek.
"""

from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import faiss
import numpy as np
import open_clip
import torch
from PIL import Image

from tapseek.models.encoder import Vectors, cores, unit
from tapseek.models.towers import load_tokenizer

BATCH = 32


class Baseline:
    def __init__(self, name: str) -> None:
        torch.set_num_threads(cores())
        faiss.omp_set_num_threads(cores())
        model, _, self._transform = open_clip.create_model_and_transforms(*name.split("/"))
        self._model, self._tokenizer = model.eval(), load_tokenizer(name)

    @torch.inference_mode()
    def embed_text(self, text: str) -> Vectors:
        return unit(self._model.encode_text(torch.tensor([self._tokenizer.encode(text).ids])).numpy())

    @torch.inference_mode()
    def embed_pictures(self, pictures: Iterable[Image.Image]) -> Vectors:
        """The next batch is decoded while this one is embedded, as a data loader does."""
        tensors, vectors = map(self._transform, pictures), []
        with ThreadPoolExecutor(1) as loader:
            coming = loader.submit(list, islice(tensors, BATCH))
            while batch := coming.result():
                coming = loader.submit(list, islice(tensors, BATCH))
                vectors.append(self._model.encode_image(torch.stack(batch)).numpy())
        return unit(np.concatenate(vectors))

    def index_photos(self, paths: Sequence[Path]) -> Vectors:
        return self.embed_pictures(Image.open(path).convert("RGB") for path in paths)

    def index_videos(self, paths: Sequence[Path], frames_in_a_shot: int) -> list[Vectors]:
        counts: list[int] = []
        vectors = self.embed_pictures(p for path in paths for p in _keyframes(path, frames_in_a_shot, counts))
        return np.split(vectors, np.cumsum(counts)[:-1])


def flat_index(rows: np.ndarray) -> faiss.Index:
    index = faiss.IndexFlatIP(rows.shape[1])
    index.add(rows.astype(np.float32))
    return index


def _keyframes(path: Path, frames_in_a_shot: int, counts: list[int]) -> Iterator[Image.Image]:
    from scenedetect import AdaptiveDetector, SceneManager, open_video

    video, manager = open_video(str(path)), SceneManager()
    manager.add_detector(AdaptiveDetector())
    manager.detect_scenes(video)
    counts.append(0)
    for start, end in manager.get_scene_list(start_in_scene=True):
        length = end.frame_num - start.frame_num
        for part in range(frames_in_a_shot):
            video.seek(start.frame_num + int((part + 0.5) * length / frames_in_a_shot))
            if (frame := video.read()) is not False:
                counts[-1] += 1
                yield Image.fromarray(frame[:, :, ::-1])
