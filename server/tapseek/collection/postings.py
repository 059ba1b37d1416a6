"""Inverted indexes as sparse matrices, and Terrier's weighting models over them for machines without Java."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tapseek.collection.arrays import Ids, load_arrays, save_arrays
from tapseek.collection.settings import WeightingModel
from tapseek.collection.terms import TERM_BYTES

Matches = tuple[Ids, NDArray[np.float64]]  # documents in rising order, and their scores


def write_postings(folder: Path, documents: Iterable[list[str]]) -> None:
    from scipy import sparse

    numbers: defaultdict[str, int] = defaultdict()
    numbers.default_factory = numbers.__len__
    tokens, lengths = array("i"), array("i")
    for terms in documents:
        tokens.extend(map(numbers.__getitem__, terms))
        lengths.append(len(terms))
    vocabulary, column = np.unique(np.array(list(numbers), f"S{TERM_BYTES}"), return_inverse=True)
    rows = np.repeat(np.arange(len(lengths), dtype=np.int32), lengths)
    matrix = sparse.csc_array(
        (np.ones(len(tokens), np.int32), (rows, column[tokens].astype(np.int32))), (len(lengths), len(vocabulary))
    )
    arrays = {"terms": vocabulary, "starts": matrix.indptr, "documents": matrix.indices, "counts": matrix.data}
    save_arrays(folder, arrays | {"lengths": np.array(lengths)})


def read_documents(folder: Path) -> Iterator[dict[str, int]]:
    """Each document's terms with their counts."""
    from scipy import sparse

    stored = load_arrays(folder)
    shape = (len(stored["lengths"]), len(stored["terms"]))
    matrix = sparse.csc_array((stored["counts"], stored["documents"], stored["starts"]), shape).tocsr()
    terms = stored["terms"].astype(str).astype(object)
    for start, stop in zip(matrix.indptr[:-1], matrix.indptr[1:], strict=True):
        yield dict(zip(terms[matrix.indices[start:stop]], matrix.data[start:stop].tolist(), strict=True))


class Postings:
    """Several segments read as one index. Documents are numbered on from one segment to the next."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._segments = [load_arrays(folder) for folder in folders]
        self._offsets = np.cumsum([0, *(len(segment["lengths"]) for segment in self._segments)])
        self.lengths = np.concatenate([np.empty(0, np.int32), *(segment["lengths"] for segment in self._segments)])
        self._mean_length = self.lengths.sum() / max(len(self.lengths), 1)

    def of(self, term: str) -> tuple[Ids, NDArray[np.int32]]:
        """The documents that hold a term, in rising order, and its count in each."""
        documents, counts = [np.empty(0, np.intp)], [np.empty(0, np.int32)]
        key = term.encode()
        for offset, segment in zip(self._offsets, self._segments, strict=False):
            at = segment["terms"].searchsorted(np.array(key, segment["terms"].dtype))
            if at < len(segment["terms"]) and segment["terms"][at] == key:
                start, stop = segment["starts"][at : at + 2]
                documents.append(segment["documents"][start:stop] + offset)
                counts.append(segment["counts"][start:stop])
        return np.concatenate(documents), np.concatenate(counts)

    def retrieve(self, query: Mapping[str, int], model: WeightingModel) -> Matches:
        scores, matched = np.zeros(len(self.lengths)), np.zeros(len(self.lengths), bool)
        for term, repeats in query.items():
            documents, counts = self.of(term)
            if len(documents):
                relative_length = self.lengths[documents] / self._mean_length
                weight = repeats / max(query.values())
                scores[documents] += MODELS[model](weight, counts, relative_length, len(self.lengths))
                matched[documents] = True
        documents = np.flatnonzero(matched)
        return documents, scores[documents]


def _saturated(tf: NDArray, relative_length: NDArray) -> NDArray:
    """Robertson's tf / (tf + K), with k1 = 1.2 and b = 0.75."""
    return tf / (tf + 1.2 * (0.25 + 0.75 * relative_length))


def tf_idf(weight: float, tf: NDArray, relative_length: NDArray, documents: int) -> NDArray:
    return weight * 1.2 * _saturated(tf, relative_length) * np.log2(documents / len(tf) + 1)


def bm25(weight: float, tf: NDArray, relative_length: NDArray, documents: int) -> NDArray:
    idf = np.log2((documents - len(tf) + 0.5) / (len(tf) + 0.5))
    return idf * 2.2 * _saturated(tf, relative_length) * 9 * weight / (8 + weight)


def pl2(weight: float, tf: NDArray, relative_length: NDArray, documents: int) -> NDArray:
    """Divergence from a Poisson model, with Laplace's after-effect and normalisation 2 (c = 1)."""
    t, mean = tf * np.log2(1 + 1 / relative_length), tf.sum() / documents
    return weight / (t + 1) * (t * np.log2(t / mean) + (mean - t) * np.log2(np.e) + 0.5 * np.log2(2 * np.pi * t))


MODELS = {"TF_IDF": tf_idf, "BM25": bm25, "PL2": pl2}
