"""Scores embeddings against a probe, and finds the nearest: by an exact scan, FAISS fast-scan PQ or Annoy."""

from functools import cached_property
from pathlib import Path
from typing import Any

import numkong
import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, Mask, Scores, building, load_arrays, save_arrays, top
from tapseek.collection.manifest import Span, with_new_span
from tapseek.errors import TapseekError
from tapseek.models.encoder import Vectors

Rows = NDArray[np.float16]

# Up to this many keyframes, reading every one is quicker than asking an index.
MOST_FOR_EXACT_SCAN = 50_000
_TRAINING_ROWS = 16_000
_CHUNK = 8192
_ANNOY_TREES = 32


def dot(rows: Rows, probes: Vectors, ids: Ids | None = None) -> Scores:
    """Each row, or each of `ids`, against one probe or a stack of them. A probe has a last entry for hubness."""
    stack = np.atleast_2d(probes).astype(np.float16)
    scores = np.empty((len(stack), len(rows) if ids is None else len(ids)), np.float32)
    for start in range(0, scores.shape[1], _CHUNK):
        part = slice(start, start + _CHUNK)
        chunk = rows[part] if ids is None else rows.take(ids[part], axis=0)
        scores[:, part] = numkong.cdist(stack, chunk, "dot")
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
    index = faiss.read_index(str(folder / "codebook" / "empty.faiss"))
    centre = np.load(folder / "codebook" / "centre.npy")
    for first in range(spans[-1].start, len(rows), 8 * _CHUNK):
        index.add(rows[first : first + 8 * _CHUNK, :-1] - centre)
    with building(folder / "codes" / spans[-1].name) as partial:
        faiss.write_index(index, str(partial / "index.faiss"))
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
        """About the `count` best allowed rows for a probe, or for each of a stack, in no order and perhaps repeated.

        Callers score them exactly.
        """
        probes, size = np.atleast_2d(probes), np.count_nonzero(allowed)
        use_forest = method == "annoy" and self._trees
        indexed = use_forest or (method != "exact" and self._spans)
        if not indexed or size <= max(MOST_FOR_EXACT_SCAN, 4 * count):
            return self._best_among(np.flatnonzero(allowed), probes, count)
        # Neither index can filter, so each fetches as much more as the filter will take away.
        search = self._search_forest if use_forest else self._search_codes
        found, stop = search(probes, int(count * len(allowed) / size))
        outside = self._best_among(stop + np.flatnonzero(allowed[stop:]), probes, count)
        return np.concatenate([found[allowed[found]], outside])

    def _best_among(self, ids: Ids, probes: Vectors, count: int) -> Ids:
        if len(ids) <= count:
            return ids
        scores = dot(self.rows, probes, None if len(ids) == len(self.rows) else ids)
        return np.concatenate([ids[top(row, count)] for row in scores])

    def _search_codes(self, probes: Vectors, count: int) -> tuple[Ids, int]:
        slope, indexes = self._codes
        queries = (probes[:, :-1] + probes[:, -1:] * slope).astype(np.float32)
        _faiss().omp_set_num_threads(1)  # the setting belongs to the calling thread
        found = [index.search(queries, min(count, index.ntotal)) for index in indexes]
        scores = np.hstack([scores for scores, _ in found])
        ids = np.hstack([ids + span.start for (_, ids), span in zip(found, self._spans, strict=True)])
        best = [row[top(row_scores, count)] for row, row_scores in zip(ids, scores, strict=True)]
        return np.concatenate(best), self._spans[-1].stop

    def _search_forest(self, probes: Vectors, count: int) -> tuple[Ids, int]:
        found = [self._forest.get_nns_by_vector(p[:-1].tolist(), count, search_k=_ANNOY_TREES * count) for p in probes]
        return np.concatenate(found), self._forest.get_n_items()

    @cached_property
    def _codes(self) -> tuple[Vectors, list[Any]]:
        faiss = _faiss()

        paths = [self._folder / "codes" / span.name / "index.faiss" for span in self._spans]
        return load_arrays(self._folder / "codebook")["slope"], [faiss.read_index(str(path)) for path in paths]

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
    vectors, hubness = np.ascontiguousarray(centred[:, :-1]), centred[:, -1]
    index = faiss.index_factory(vectors.shape[1], f"PQ{vectors.shape[1] // 2}x4fs", faiss.METRIC_INNER_PRODUCT)
    index.train(vectors)
    # Hubness is nearly linear in the vector, so a shifted query stands in for the correction while scanning codes.
    slope = np.linalg.solve(vectors.T @ vectors + np.eye(vectors.shape[1]), vectors.T @ hubness)
    with building(folder) as partial:
        faiss.write_index(index, str(partial / "empty.faiss"))
        save_arrays(partial, {"centre": sample[:, :-1].mean(axis=0), "slope": slope})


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
