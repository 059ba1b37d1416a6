"""Both text engines on the Vaswani collection, beside the MAP that PyTerrier publishes: python experiments/vaswani.py

The documents get Terrier's own tokeniser rules, stop list and Porter stemmer, in place of Tapseek's.
"""

import re
import tempfile
from collections import Counter
from functools import cache
from pathlib import Path

import ir_measures
import numpy as np
from nltk.stem.porter import PorterStemmer

from measuring import SHARED
from tapseek.collection import terrier
from tapseek.collection.postings import Postings, read_documents, write_postings

PUBLISHED = {"TF_IDF": 0.290905, "BM25": 0.296517, "PL2": 0.276264}


def mean_average_precision(data: Path, scratch: Path) -> dict[tuple[str, str], float]:
    """By engine and weighting model. The index is built in two segments, as a collection that has grown is."""
    stop_words = set((data / "stopword-list.txt").read_text().split())
    stem = cache(PorterStemmer(PorterStemmer.MARTIN_EXTENSIONS).stem)

    def terms(text: str) -> list[str]:
        tokens = re.findall(r"[a-z0-9]+", text.lower())
        kept = (t for t in tokens if len(t) <= 20 and sum(map(str.isdigit, t)) <= 4 and not re.search(r"(.)\1{3}", t))
        return [stem(token) for token in kept if token not in stop_words]

    documents = re.findall(r"<DOCNO>(\d+)</DOCNO>(.*?)</DOC>", (data / "doc-text.trec").read_text(), re.DOTALL)
    topics = re.findall(r"<num>(\d+)</num>\s*<title>(.*?)</title>", (data / "query-text.trec").read_text(), re.DOTALL)
    qrels = list(ir_measures.read_trec_qrels(str(data / "qrels")))
    folders = [scratch / "first", scratch / "second"]
    for folder, part in zip(folders, (documents[:8000], documents[8000:]), strict=True):
        write_postings(folder, (terms(text) for _, text in part))
        terrier.build_index(folder / "terrier", read_documents(folder))

    engines = {"terrier": terrier.TerrierIndex([f / "terrier" for f in folders]), "builtin": Postings(folders)}
    figures = {}
    for name, engine in engines.items():
        for model in PUBLISHED:
            run = {}
            for topic, text in topics:
                found, scores = engine.retrieve(Counter(terms(text)), model)
                run[topic] = {documents[found[at]][0]: scores[at] for at in np.argsort(-scores, kind="stable")[:1000]}
            figures[name, model] = ir_measures.calc_aggregate([ir_measures.AP], qrels, run)[ir_measures.AP]
    return figures


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for (name, model), figure in mean_average_precision(SHARED / "formats" / "vaswani", Path(scratch)).items():
            print(f"{name:8} {model:7} MAP {figure:.6f}  published {PUBLISHED[model]:.6f}")
