"""The owner of PyTerrier and its JVM. Terrier is not thread-safe, so all its work is done on one thread."""

import contextlib
import io
import logging
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from tapseek.collection.postings import Matches
from tapseek.collection.settings import WeightingModel
from tapseek.errors import TapseekError

VERSION, HELPER_VERSION = "5.11", "0.0.8"

# Terms arrive ready-made, and only document numbers and scores are wanted.
_STEPS_OFF = ("terrierql", "parsecontrols", "parseql", "applypipeline", "filters", "decorate", "decorate_batch")

_thread = ThreadPoolExecutor(1, "terrier")


@cache
def has_java() -> bool:
    """Whether pyjnius will find a JVM. macOS has a `java` program even when it has no Java."""
    if sys.platform == "darwin" and "JAVA_HOME" not in os.environ:
        return subprocess.run(["/usr/libexec/java_home"], capture_output=True).returncode == 0
    home = os.environ.get("JAVA_HOME")
    return shutil.which("java", path=Path(home, "bin") if home else None) is not None


@cache
def can_start() -> bool:
    """Starts the JVM. An old Java, or a first use offline, must not stop a run that can do without it."""
    try:
        _thread.submit(_pyterrier).result()
    except TapseekError as error:
        logging.getLogger(__name__).warning("%s Meanwhile the built-in engine ranks text.", error)
        return False
    return True


def build_index(folder: Path, documents: Iterable[dict[str, int]]) -> None:
    def build() -> None:
        indexer = _pyterrier().terrier.IterDictIndexer(
            str(folder.resolve()), pretokenised=True, meta={"docno": 10}, meta_reverse=[]
        )
        indexer.index({"docno": str(number), "toks": terms} for number, terms in enumerate(documents))

    _thread.submit(build).result()


class TerrierIndex:
    """Several segments read as one index, with the same document numbers as `Postings`."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._index: Any = None
        self._manager: Any = None

    def retrieve(self, query: Mapping[str, int], model: WeightingModel) -> Matches:
        return _thread.submit(self._retrieve, query, model).result()

    def _retrieve(self, query: Mapping[str, int], model: WeightingModel) -> Matches:
        pt = _pyterrier()
        if self._manager is None:
            parts = [pt.terrier.IndexFactory.of(str(folder.resolve())) for folder in self._folders]
            self._index = parts[0] if len(parts) == 1 else pt.terrier.J.MultiIndex(parts, False, False)
            self._manager = pt.terrier.Retriever(self._index, metadata=[]).manager
        # A Retriever makes three Java calls and a table row for each hit. Its manager gives two arrays.
        request = self._manager.newSearchRequest("query")
        for control, value in {"wmodel": model, "matchopql": "on", **dict.fromkeys(_STEPS_OFF, "off")}.items():
            request.setControl(control, value)
        request.setOriginalQuery(" ".join(f"#combine:0={repeats}({term})" for term, repeats in query.items()))
        self._manager.runSearchRequest(request)
        results = pt.java.cast("org.terrier.querying.Request", request).getResultSet()
        documents = np.array(results.getDocids(), np.intp)
        rising = documents.argsort()
        return documents[rising], np.array(results.getScores())[rising]


@cache
def _pyterrier() -> Any:
    if sys.platform != "darwin" and (java := shutil.which("java")):
        # Or pyjnius looks for javac, which a Java runtime lacks.
        os.environ.setdefault("JAVA_HOME", str(Path(java).resolve().parents[1]))
    import pyterrier as pt

    # Unpinned, every start would ask Maven Central for the newest versions.
    pt.terrier.set_version(VERSION)
    pt.terrier.set_helper_version(HELPER_VERSION)
    pt.java.set_log_level("ERROR")
    pt.java.set_redirect_io(False)
    # -Xrs leaves Ctrl-C to Python, and the serial collector starts no threads to compete with the models.
    # -Xss also bounds the stack of Python's main thread once that frees a Java object, and LAPACK overflows 1 MB.
    for option in ("-Xrs", "-Xss16m", "-XX:+UseSerialGC", "-Xms32m"):
        pt.java.add_option(option)
    try:
        with contextlib.redirect_stdout(sys.stderr):  # download notices must not land in JSON output
            fetch = pt.java.mavenresolver.get_package_jar
            fetch("org.terrier", "terrier-assemblies", VERSION, artifact="jar-with-dependencies")
            fetch("org.terrier", "terrier-python-helper", HELPER_VERSION)
        with contextlib.redirect_stderr(io.StringIO()):  # its banner means nothing to a user
            pt.java.init()
    except Exception as error:
        raise TapseekError(
            f"Terrier could not start: {error}. It needs Java 11 or later, and the internet the first time. "
            'To do without it, set text_engine = "builtin" in the collection\'s settings.toml.'
        ) from error
    pt.terrier.set_property("matching.retrieved_set_size", "0")  # every match, so that filters and paging are exact
    pt.terrier.set_property("ignore.low.idf.terms", "false")
    return pt
