"""Scores embeddings against a probe, and finds the nearest: by an exact scan, FAISS fast-scan PQ or Annoy."""

from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import Any

import numkong
import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, Mask, Scores, building, load_arrays, save_arrays, top
from tapseek.collection.manifest import Span, with_new_span
from tapseek.errors import TapseekError
from tapseek.models.encoder import Vectors, cores

Rows = NDArray[np.float16]

# Up to this many keyframes, reading every one is quicker than asking an index.
MOST_FOR_EXACT_SCAN = 50_000
# Rows are dealt to the shards in turn, so each holds a like share of any query's best, and they are scanned at once.
SHARDS = 4
RESCORED = 4  # times as many as are wanted are taken from the codes, and scored exactly
_HUBNESS_COLUMNS = 4
_TRAINING_ROWS = 16_000
_CHUNK = 8192
_ANNOY_TREES = 32

_scanners = ThreadPoolExecutor(min(SHARDS, cores()), "scan")


def dot(rows: Rows, probes: Vectors, ids: Ids | None = None) -> Scores:
    """Each row, or each of `ids`, against one probe or a stack of them. A probe has a last entry for hubness."""
    stack = np.atleast_2d(probes).astype(np.float16)
    packed = numkong.dots_pack(stack, dtype="f16")  # so that each row is read once for all the probes
    scores = np.empty((len(stack), len(rows) if ids is None else len(ids)), np.float32)
    for start in range(0, scores.shape[1], _CHUNK):
        part = slice(start, start + _CHUNK)
        chunk = rows[part] if ids is None else rows.take(ids[part], axis=0)
        scores[:, part] = np.asarray(numkong.dots_packed(chunk, packed)).T
    return scores if probes.ndim == 2 else scores[0]


def update_codes(folder: Path, rows: Rows, old: tuple[Span, ...]) -> list[Span]:
    """Quantise new keyframes once there are too many to scan. Earlier codes and the codebook stay as they are."""
    start = old[-1].stop if old else 0
    if len(rows) - start <= (MOST_FOR_EXACT_SCAN // 10 if old else MOST_FOR_EXACT_SCAN):
        return list(old)
    faiss = _faiss()

    if not (folder / "codebook").exists():
        _train_codebook(folder / "codebook", rows)
    spans = with_new_span(list(old), Span(start=start, stop=len(rows), count=len(rows) - start))
    codebook = load_arrays(folder / "codebook")
    with building(folder / "codes" / spans[-1].name) as partial:
        for shard in range(SHARDS):
            index = faiss.read_index(str(folder / "codebook" / "empty.faiss"))
            own = rows[spans[-1].start + shard :: SHARDS]
            for first in range(0, len(own), _CHUNK):
                index.add(_to_quantise(own[first : first + _CHUNK] - codebook["centre"], codebook["slope"]))
            faiss.write_index(index, str(partial / f"{shard}.faiss"))
    return spans


def update_forest(folder: Path, rows: Rows, old: Span | None) -> Span | None:
    """Annoy cannot grow, so its trees are rebuilt when a tenth of the keyframes lie outside them."""
    if len(rows) <= (old.stop * 1.1 if old else 0):
        return old
    span = Span(start=0, stop=len(rows), count=len(rows))
    forest = _annoy(rows)
    forest.set_seed(0)
    for number, row in enumerate(rows):
        forest.add_item(number, row[:-1].tolist())
    forest.build(_ANNOY_TREES)
    with building(folder / "forests" / span.name) as partial:
        forest.save(str(partial / "trees.ann"))
        forest.unload()
    return span


class VectorIndex:
    def __init__(self, folder: Path, rows: Rows, spans: tuple[Span, ...], trees: Span | None = None) -> None:
        self.rows = rows
        self._folder, self._spans, self._trees = folder, spans, trees

    def nearest(self, probes: Vectors, count: int, allowed: Mask, method: str = "auto") -> Ids:
        """About the `count` best allowed rows for a probe, or for each of a stack, in no order and perhaps repeated."""
        probes, size = np.atleast_2d(probes), np.count_nonzero(allowed)
        use_forest = method == "annoy" and self._trees
        indexed = use_forest or (method != "exact" and self._spans)
        if not indexed or size <= max(MOST_FOR_EXACT_SCAN, 4 * count):
            return self._best_among(np.flatnonzero(allowed), probes, count)
        # Neither index can filter, so each fetches as much more as the filter will take away.
        search = self._search_forest if use_forest else self._search_codes
        found, stop = search(probes, int(count * len(allowed) / size))
        inside = [
            self._best_among(ids[allowed[ids]], probe[None], count) for ids, probe in zip(found, probes, strict=True)
        ]
        return np.concatenate([*inside, self._best_among(stop + np.flatnonzero(allowed[stop:]), probes, count)])

    def _best_among(self, ids: Ids, probes: Vectors, count: int) -> Ids:
        if len(ids) <= count:
            return ids
        ids = np.sort(ids)
        scores = dot(self.rows, probes, None if len(ids) == len(self.rows) else ids)
        return np.concatenate([ids[top(row, count)] for row in scores])

    def _search_codes(self, probes: Vectors, count: int) -> tuple[list[Ids], int]:
        slope, shards = self._codes
        shares = probes[:, -1:]
        queries = np.hstack([probes[:, :-1] + shares * slope, *[shares / _HUBNESS_COLUMNS] * _HUBNESS_COLUMNS])

        def scan(shard: tuple[int, Any]) -> tuple[Scores, Ids]:
            first, index = shard
            _faiss()  # its thread count belongs to the calling thread
            scores, found = index.search(queries, min(RESCORED * count // SHARDS, index.ntotal))
            return scores, first + SHARDS * found

        scores, ids = map(np.hstack, zip(*_scanners.map(scan, shards), strict=True))
        best = [row[top(row_scores, RESCORED * count)] for row, row_scores in zip(ids, scores, strict=True)]
        return best, self._spans[-1].stop

    def _search_forest(self, probes: Vectors, count: int) -> tuple[list[Ids], int]:
        found = [self._forest.get_nns_by_vector(p[:-1].tolist(), count, search_k=_ANNOY_TREES * count) for p in probes]
        return list(map(np.array, found)), self._forest.get_n_items()

    @cached_property
    def _codes(self) -> tuple[Vectors, list[tuple[int, Any]]]:
        """The slope of hubness, and each shard with its first row."""
        shards = [
            (span.start + shard, _faiss().read_index(str(self._folder / "codes" / span.name / f"{shard}.faiss")))
            for span in self._spans
            for shard in range(SHARDS)
        ]
        return load_arrays(self._folder / "codebook")["slope"], shards

    @cached_property
    def _forest(self) -> Any:
        assert self._trees
        forest = _annoy(self.rows)
        forest.load(str(self._folder / "forests" / self._trees.name / "trees.ann"))
        # Some macOS builds give one neighbour whatever is asked.
        if len(forest.get_nns_by_item(0, 2)) < min(2, forest.get_n_items()):
            raise TapseekError('This build of Annoy gives wrong answers. Set vectors = "auto" in settings.toml.')
        return forest


def _train_codebook(folder: Path, rows: Rows) -> None:
    faiss = _faiss()

    sample = rows[:: max(1, len(rows) // _TRAINING_ROWS)].astype(np.float32)
    centred = sample - sample.mean(axis=0)
    vectors, hubness = centred[:, :-1], centred[:, -1]
    slope = np.linalg.solve(vectors.T @ vectors + np.eye(vectors.shape[1], dtype=np.float32), vectors.T @ hubness)
    training = _to_quantise(centred, slope)
    index = faiss.index_factory(training.shape[1], f"PQ{training.shape[1] // 2}x4fs", faiss.METRIC_INNER_PRODUCT)
    index.train(training)
    with building(folder) as partial:
        faiss.write_index(index, str(partial / "empty.faiss"))
        save_arrays(partial, {"centre": sample.mean(axis=0), "slope": slope})


def _to_quantise(centred: Vectors, slope: Vectors) -> Vectors:
    """Hubness is nearly linear in the vector, so a shifted query covers most of it. The rest gets its own columns."""
    rest = centred[:, -1] - centred[:, :-1] @ slope
    return np.column_stack([centred[:, :-1], *[rest] * _HUBNESS_COLUMNS])


def _faiss() -> Any:
    import faiss

    # Its threads spin while they wait, which is ruinous beside busy workers or other searches.
    faiss.omp_set_num_threads(1)
    return faiss


def _annoy(rows: Rows) -> Any:
    try:
        from annoy import AnnoyIndex
    except ImportError:
        raise TapseekError("Annoy is not installed. Install Tapseek with its `annoy` extra.") from None
    return AnnoyIndex(rows.shape[1] - 1, "angular")
