"""Which sidecars belong to which media file, judged by their names alone."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Generic, TypeVar

from tapseek.media.file_types import SUBTITLES, split_name

T = TypeVar("T")

TAKEOUT_NAME_LENGTH = 46  # Google cuts a sidecar's name here, before ".json"
IACC_SEPARATOR = "._-o-_."  # between the archive.org item and the original file name

_LANGUAGE = re.compile(
    r"[._]([a-z]{2,3}([-_][a-z0-9]{2,12}){0,2}|forced|default|auto|english|french|german|spanish|italian)$"
)
_COPY_NUMBER = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)
_EDITED = re.compile(r"-(edited|effects|modifié|bearbeitet|modificato|editado|ha editado|bewerkt|edytowane|編集済み)$")


def name_key(name: str) -> str:
    """The same for names that differ only in letter case or in how macOS stores accents."""
    return unicodedata.normalize("NFC", name).lower()


class SidecarIndex(Generic[T]):
    """The sidecars of a folder, by the names of the media files that they could describe."""

    def __init__(self, sidecars: Iterable[tuple[str, T]], media_stems: set[str]) -> None:
        self._by_key: dict[str, list[T]] = defaultdict(list)
        for name, sidecar in sidecars:
            self._by_key[_described_name(name_key(name), media_stems)].append(sidecar)

    def of(self, media_name: str, folder_name: str = "") -> list[T]:
        if not self._by_key:
            return []
        name = name_key(media_name)
        stem, suffix = split_name(name)
        own = [*self._by_key.get(name, ()), *self._by_key.get(stem, ())]
        for key in _takeout_keys(stem, suffix):
            if key in self._by_key:
                own += self._by_key[key]
                break
        # An archive.org record describes a whole item: a folder, or the first part of an IACC name.
        for item in (stem, stem.partition(IACC_SEPARATOR)[0], name_key(folder_name)):
            own += self._by_key.get(f"{item}_meta", ())
        return list(dict.fromkeys(own))


def _described_name(name: str, media_stems: set[str]) -> str:
    stem, suffix = split_name(name)
    if suffix in SUBTITLES:
        # "talk.de.forced.srt" belongs to "talk.mp4", unless there is a "talk.de.mp4".
        while stem not in media_stems and split_name(stem)[0] not in media_stems and _LANGUAGE.search(stem):
            stem = _LANGUAGE.sub("", stem)
        return stem if stem in media_stems else split_name(stem)[0]
    if suffix == ".json" and stem not in media_stems:
        base, number = _without_copy_number(stem)
        original, ending = split_name(base)
        if ending and (ending == ".info" or ".supplemental-metadata".startswith(ending)):
            return original + number
    return stem.removesuffix(".mp7")


def _takeout_keys(stem: str, suffix: str) -> Iterator[str]:
    """Takeout describes "img(1).jpg" in "img.jpg(1).json", and an edited copy in the original's sidecar."""
    yield (stem + suffix)[:TAKEOUT_NAME_LENGTH]
    base, number = _without_copy_number(stem)
    yield (_EDITED.sub("", base) + suffix)[:TAKEOUT_NAME_LENGTH] + number


def _without_copy_number(stem: str) -> tuple[str, str]:
    match = _COPY_NUMBER.fullmatch(stem)
    assert match
    return match[1], match[2] or ""
