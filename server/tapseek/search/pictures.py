"""Example pictures that searchers have uploaded. They are held in memory only, and the oldest make room."""

import io
import secrets
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable

from PIL.Image import Image

from tapseek.errors import NotFoundError, TapseekError, UnreadableError
from tapseek.models.encoder import Vectors

MOST_PICTURES = 128
_SIDE = 768


class Pictures:
    def __init__(self) -> None:
        self._held: OrderedDict[str, Image] = OrderedDict()
        self._embeddings: dict[Hashable, Vectors] = {}
        self._lock = threading.Lock()

    def add(self, content: bytes) -> str:
        from tapseek.media.photo import open_photo

        try:
            image = open_photo(io.BytesIO(content), min_side=_SIDE)
        except UnreadableError as error:
            raise TapseekError(f"That picture cannot be used: {error}") from None
        image.thumbnail((_SIDE, _SIDE))
        name = secrets.token_hex(12)
        with self._lock:
            self._held[name] = image
            if len(self._held) > MOST_PICTURES:
                self._held.popitem(last=False)
        return name

    def image(self, name: str) -> Image:
        with self._lock:
            if name not in self._held:
                raise NotFoundError("That picture is no longer on the server. Remove its chip, and add it again.")
            self._held.move_to_end(name)
            return self._held[name]

    def remembered(self, example: Hashable, embed: Callable[[], Vectors]) -> Vectors:
        """Each word typed and each mark given asks again with the same examples, so their embeddings are kept."""
        if (vectors := self._embeddings.get(example)) is None:
            if len(self._embeddings) > MOST_PICTURES:
                self._embeddings.clear()
            vectors = self._embeddings[example] = embed()
        return vectors

    def forget(self, names: Iterable[str]) -> None:
        with self._lock:
            self._embeddings.clear()
            for name in names:
                self._held.pop(name, None)
