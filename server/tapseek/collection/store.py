"""A collection's folder, and the generations that it has published."""

import os
import threading
from pathlib import Path

from tapseek.collection.annotations import AnnotationStore
from tapseek.collection.catalog import Catalog
from tapseek.collection.generation import Generation, generation_folder
from tapseek.collection.manifest import read_manifest
from tapseek.collection.settings import Settings, read_settings
from tapseek.errors import NotFoundError, TapseekError


class Collection:
    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path).expanduser().resolve()
        self.manifest_path, self.settings_path = self.path / "manifest.json", self.path / "settings.toml"
        if not self.manifest_path.is_file():
            raise NotFoundError(f"There is no collection at {path}. Make one with `tapseek index MEDIA -c {path}`.")
        self.uid = read_manifest(self.manifest_path).uid
        self.name = self.path.name
        self.cache = self.path / "cache"
        self.annotations = AnnotationStore(self.path / "annotations.db")
        self._lock = threading.Lock()
        self._current: tuple[object, Generation] | None = None
        self._settings: tuple[object, Settings] | None = None

    def current(self) -> Generation:
        """The newest generation. Asking costs one `stat` unless another has been published."""
        with self._lock:
            stamp = _stamp(self.manifest_path)
            if not self._current or self._current[0] != stamp:
                self._current = stamp, self.generation(read_manifest(self.manifest_path).generation)
            return self._current[1]

    def generation(self, number: int) -> Generation:
        return Generation(self.path, number)

    def settings(self) -> Settings:
        stamp = _stamp(self.settings_path)
        if not self._settings or self._settings[0] != stamp:
            self._settings = stamp, read_settings(self.settings_path)
        return self._settings[1]

    def pin(self, number: int) -> None:
        """Keep a generation for good, with the titles and words that it has now."""
        frozen = generation_folder(self.path, number) / "catalog.db"
        if frozen.exists():
            return
        partial = frozen.with_suffix(".partial")
        partial.unlink(missing_ok=True)
        manifest = self.generation(number).manifest
        Catalog(self.path / "catalog.db").rows("VACUUM INTO ?", [str(partial)])
        if Catalog(partial).rows("SELECT revision FROM state") != [(manifest.revision,)]:
            raise TapseekError("The collection is being changed. Let `tapseek index` finish, then try again.")
        partial.replace(frozen)

    def pinned(self) -> list[int]:
        return sorted(int(path.parent.name) for path in self.path.glob("generations/*/catalog.db"))


def _stamp(path: Path) -> object:
    try:
        status = path.stat()
    except FileNotFoundError:
        raise TapseekError(f"{path} is missing. `tapseek index` writes it again.") from None
    return status.st_ino, status.st_mtime_ns, status.st_size
