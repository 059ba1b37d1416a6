"""Embeds pictures and text with a prepared open_clip model."""

import io
import logging
import os
import shutil
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from ctypes.util import find_library
from functools import lru_cache
from itertools import islice
from pathlib import Path

import numpy as np
from filelock import FileLock
from numpy.typing import NDArray
from PIL.Image import Image

from tapseek.models.cache import cache_folder
from tapseek.models.record import ModelRecord, full_name, slug

Vectors = NDArray[np.float32]

logger = logging.getLogger(__name__)


def prepare(model: str) -> ModelRecord:
    """Download and quantise a model, unless the cache has it already."""
    name = full_name(model)
    folder = _folder(name)
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        logger.info("Downloading %s and making its 8-bit copy. This takes a few minutes, once.", name)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                from loky import ProcessPoolExecutor

                with ProcessPoolExecutor(1) as process:
                    process.submit(_build, name).result()
    return ModelRecord.model_validate_json((folder / "model.json").read_bytes())


def prepared_models() -> list[str]:
    records = sorted((cache_folder() / "encoders").glob("*/model.json"))
    return [ModelRecord.model_validate_json(path.read_bytes()).name for path in records]


def typical_queries() -> list[str]:
    lines = Path(__file__).with_name("query_bank.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]


def query_bank(record: ModelRecord) -> Vectors:
    """Embeddings of typical queries, against which a keyframe's hubness is measured."""
    return np.load(_folder(record.name) / "bank.npy")


def has_cuda() -> bool:
    # Importing torch takes seconds, so first see whether there is a driver at all.
    if not (find_library("cuda") or find_library("nvcuda")):
        return False
    import torch

    return torch.cuda.is_available()


def unit(vectors: NDArray) -> Vectors:
    """Rows scaled to length 1. A row of zeros stays zero."""
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)).astype(np.float32)


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class ImageEncoder:
    def __init__(self, model: str, threads: int | None = None, cuda: bool = False) -> None:
        self.record = prepare(model)
        self._network: Callable[[NDArray], Vectors]
        if cuda:
            from tapseek.models.towers import CudaNetwork

            self._network, self._batch = CudaNetwork(self.record.name), 64
        else:
            from tapseek.models.inference import Network

            self._network, self._batch = Network(_folder(self.record.name) / "image.xml", threads or cores()), 1

    def embed(self, images: Iterable[Image]) -> Vectors:
        """Unit vectors of RGB pictures, which are read a batch at a time."""
        pixels = map(self.record.preprocessing.pixels, images)
        vectors = [np.empty((0, self.record.dimensions), np.float32)]
        while batch := list(islice(pixels, self._batch)):
            vectors.append(self._network(np.stack(batch)))
        return unit(np.concatenate(vectors))


class TextEncoder:
    def __init__(self, folder: Path) -> None:
        from tokenizers import Tokenizer

        from tapseek.models.inference import Network

        with ThreadPoolExecutor(1) as loader:  # each takes most of a second, which every command would wait for
            network = loader.submit(Network, folder / "text.xml", cores())
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._network = network.result()
        # Paging, feedback and concepts ask for the same text again and again.
        self.embed = lru_cache(maxsize=4096)(self._embed)

    @classmethod
    def of(cls, model: str) -> "TextEncoder":
        return cls(_folder(prepare(model).name))

    def embed_all(self, texts: Iterable[str]) -> Vectors:
        return np.stack([self.embed(text) for text in texts])

    def _embed(self, text: str) -> Vectors:
        """A unit vector. Text past the model's context is embedded in overlapping parts, which are averaged."""
        encoding = self._tokenizer.encode(text)
        parts = [encoding, *encoding.overflowing]
        vectors = unit(np.concatenate([self._network(np.array([part.ids])) for part in parts]))
        return unit(np.array([sum(part.attention_mask) for part in parts]) @ vectors)


def _folder(name: str) -> Path:
    return cache_folder() / "encoders" / slug(name)


def _build(name: str) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    from tapseek.models.quantise import quantise

    # The folder gets its name last, so an interrupted build is never mistaken for a finished one.
    partial = Path(f"{_folder(name)}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    bar = Progress("{task.description}", BarColumn(), TimeElapsedColumn(), console=Console(stderr=True))
    # NNCF draws bars of its own on standard output, where a command's JSON goes.
    with bar, redirect_stdout(io.StringIO()):
        task = bar.add_task("Getting the model ready", total=None)
        quantise(name, partial)
        np.save(partial / "bank.npy", TextEncoder(partial).embed_all(bar.track(typical_queries(), task_id=task)))
    partial.rename(_folder(name))
