"""Known-item search for video and lifelog collections.

>>> tapseek.index("~/Videos", "indexes/videos")
>>> tapseek.open("indexes/videos").search("a dog on a beach")["results"][0]["item"]
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tapseek.errors import TapseekError

if TYPE_CHECKING:
    from tapseek.ingest.indexing import index
    from tapseek.search.evaluation import evaluate
    from tapseek.search.query import Query
    from tapseek.search.searcher import open

__version__ = "0.1.0"
__all__ = ["Query", "TapseekError", "evaluate", "index", "open"]

_HOMES = {
    "index": "ingest.indexing",
    "evaluate": "search.evaluation",
    "Query": "search.query",
    "open": "search.searcher",
}


def __getattr__(name: str) -> Any:
    # Every worker and command imports this package, so it loads nothing until asked.
    if name not in _HOMES:
        raise AttributeError(f"module 'tapseek' has no attribute {name!r}")
    return getattr(import_module(f"tapseek.{_HOMES[name]}"), name)
