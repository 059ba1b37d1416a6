"""Finds media files and their sidecars from folder listings, without opening any file."""

import hashlib
import os
import re
import stat
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from tapseek.errors import UnreadableError
from tapseek.media.file_types import CAMERA_RAW, MEDIA, PHOTOS, SIDECARS, TABLES, TRACKS, VIDEOS, split_name
from tapseek.media.records import MediaFile
from tapseek.media.sidecar_names import SidecarIndex, name_key

HASHED_WHOLE_BYTES = 256 << 20
HASH_BLOCKS = 256
HASH_BLOCK_BYTES = 256 << 10
LIVE_PHOTO_MAX_BYTES = 12_000_000
MAX_TABLES_IN_FOLDER = 20

_SYSTEM_FOLDER = re.compile(
    r"\$recycle\.bin|recycler|#recycle|@recycle|#snapshot|@eadir|@__thumb|system volume information|lost\+found"
    r"|__macosx|node_modules|.*\.lrdata"
)
_PHOTO_LIBRARY = (".photoslibrary", ".photolibrary", ".aplibrary", ".migratedphotolibrary")
_TRASH = {"trash", "recently deleted"}
_TAKEOUT_TRASH = {"bin", "corbeille", "papierkorb", "papelera", "cestino"}
_PHONE_NAME = re.compile(r"(img_e?\d{4}|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})")
_WINDOWS_HIDDEN = stat.FILE_ATTRIBUTE_HIDDEN


@dataclass
class Discovery:
    files: list[MediaFile] = field(default_factory=list)  # in order of path
    skipped: list[tuple[Path, str]] = field(default_factory=list)
    companions: int = 0  # files that belong to another, and so are no items of their own


class _Entry(NamedTuple):
    path: str
    name: str
    stem: str  # as a name key
    suffix: str
    size: int
    modified_ns: int


class _Folder(NamedTuple):
    path: Path
    media: list[_Entry]
    sidecars: list[_Entry]
    tables: tuple[_Entry, ...]  # its own and those of the folders above, outermost first
    tracks: list[_Entry]


def discover(roots: Sequence[Path]) -> Discovery:
    """The media under these folders. A root may also be a single file."""
    found = Discovery()
    visited: set[tuple[int, int] | str] = set()
    named_files: dict[Path, set[str]] = {}
    for root in (Path(os.path.abspath(root)) for root in roots):  # noqa: PTH100 (links must stay as they were named)
        if root.is_file() and root.suffix.lower() not in MEDIA:
            found.skipped.append((root, "its name does not end like a video, a photo or a recording"))
        elif root.is_file():
            named_files.setdefault(root.parent, set()).add(root.name)
        else:
            found.files += _with_sidecars(list(_walk(root, visited, found)), root, found)
    for parent, names in named_files.items():
        folder, _ = _list(parent, (), Discovery())
        folder = folder._replace(media=[entry for entry in folder.media if entry.name in names])
        listed = {entry.name for entry in folder.media}
        found.skipped += [(parent / name, "it is empty, hidden or cannot be listed") for name in sorted(names - listed)]
        found.files += _with_sidecars([folder], parent, found)
    by_path = {str(file.path): file for file in reversed(found.files)}
    found.files = [by_path[path] for path in sorted(by_path)]
    return found


def content_hash(path: Path) -> str:
    """A file's identity: 128 bits of SHA-256 over its size and content.

    Of a very large file, evenly spread blocks from the first byte to the last stand for the content.
    """
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            digest = hashlib.sha256(size.to_bytes(8, "big"))
            if size <= HASHED_WHOLE_BYTES:
                hashlib.file_digest(file, lambda: digest)
            else:
                for block in range(HASH_BLOCKS):
                    file.seek((size - HASH_BLOCK_BYTES) * block // (HASH_BLOCKS - 1))
                    digest.update(file.read(HASH_BLOCK_BYTES))
    except OSError as error:
        raise UnreadableError(error.strerror or str(error)) from error
    return digest.hexdigest()[:32]


def _walk(root: Path, visited: set[tuple[int, int] | str], found: Discovery) -> Iterator[_Folder]:
    waiting: deque[tuple[Path, tuple[_Entry, ...]]] = deque([(root, ())])
    while waiting:
        path, tables = waiting.pop()
        try:
            status = path.stat()
        except OSError as error:
            found.skipped.append((path, error.strerror or str(error)))
            continue
        # Some network drives give every folder the number 0.
        identity = (status.st_dev, status.st_ino) if status.st_ino else os.path.realpath(path)
        if identity in visited:
            continue
        visited.add(identity)
        folder, children = _list(path, tables, found)
        yield folder
        siblings = {child.name.lower() for child in children}
        for child in children:
            name = child.name.lower()
            if name in _TRASH or (name in _TAKEOUT_TRASH and path.name.lower().startswith("google")):
                found.skipped.append((Path(child), "it is a trash folder"))
            elif not _holds_derived_files(name, path.name.lower(), siblings):
                # Links come last, so that a folder is known by its real name.
                (waiting.appendleft if child.is_symlink() else waiting.append)((Path(child), folder.tables))


def _holds_derived_files(name: str, parent: str, siblings: set[str]) -> bool:
    if parent.endswith(_PHOTO_LIBRARY):
        return name not in ("originals", "masters")
    is_v3c_picture_folder = name in ("keyframes", "thumbnails") and {"msb", "videos"} <= siblings
    return is_v3c_picture_folder or bool(_SYSTEM_FOLDER.fullmatch(name))


def _list(path: Path, outer_tables: tuple[_Entry, ...], found: Discovery) -> tuple[_Folder, list[os.DirEntry[str]]]:
    files, children = [], []
    try:
        with os.scandir(path) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
    except OSError as error:
        found.skipped.append((path, error.strerror or str(error)))
        entries = []
    for entry in entries:
        if entry.name.startswith((".", "~$")):  # the second is the lock file of an open workbook
            continue
        stem, suffix = split_name(entry.name)
        try:
            if os.name == "nt" and getattr(entry.stat(), "st_file_attributes", 0) & _WINDOWS_HIDDEN:
                continue
            if entry.is_dir():
                children.append(entry)
            elif suffix in CAMERA_RAW:
                found.skipped.append((Path(entry), "camera raw files are not read; export it as JPEG"))
            elif suffix in MEDIA or suffix in SIDECARS or suffix in TABLES or suffix in TRACKS:
                status = entry.stat()
                if stat.S_ISREG(status.st_mode) and status.st_size:
                    files.append(
                        _Entry(entry.path, entry.name, name_key(stem), suffix, status.st_size, status.st_mtime_ns)
                    )
                elif suffix in MEDIA:
                    found.skipped.append((Path(entry), "it is empty"))
        except OSError as error:
            if suffix in MEDIA:
                found.skipped.append((Path(entry), error.strerror or str(error)))
    media = [file for file in files if file.suffix in MEDIA]
    sidecars = [file for file in files if file.suffix in SIDECARS]
    tables = [file for file in files if file.suffix in TABLES]
    if len(tables) > MAX_TABLES_IN_FOLDER:  # then most are shot lists or sensor logs, one for each recording
        stems = {file.stem for file in media}
        tables = [table for table in tables if table.stem not in stems]
        if len(tables) > MAX_TABLES_IN_FOLDER and media:
            found.skipped.append((path, f"only the first {MAX_TABLES_IN_FOLDER} tables in a folder are read"))
    tracks = [file for file in files if file.suffix in TRACKS]
    return _Folder(path, media, sidecars, (*outer_tables, *tables[:MAX_TABLES_IN_FOLDER]), tracks), children


def _with_sidecars(folders: list[_Folder], root: Path, found: Discovery) -> Iterator[MediaFile]:
    # Data sets keep sidecars in folders of their own (info/, msb/, subs/), and Takeout may put one in another
    # part of the archive. Such a stray counts only when just one file could be meant.
    stem_counts = Counter(entry.stem for folder in folders for entry in folder.media)
    beside = [
        SidecarIndex(((sidecar.name, sidecar) for sidecar in folder.sidecars), {entry.stem for entry in folder.media})
        for folder in folders
    ]
    own = {
        entry.path: index.of(entry.name, folder.path.name)
        for folder, index in zip(folders, beside, strict=True)
        for entry in folder.media
    }
    claimed = {sidecar for sidecars in own.values() for sidecar in sidecars}
    strays = SidecarIndex(
        ((sidecar.name, sidecar) for folder in folders for sidecar in folder.sidecars if sidecar not in claimed),
        set(stem_counts),
    )
    found_tracks = [track for folder in folders for track in folder.tracks]
    tracks, tracks_stamp = tuple(Path(track.path) for track in found_tracks), _stamp(found_tracks)
    for folder in folders:
        for entry in _without_companions(folder, found):
            sidecars = [*own[entry.path], *(strays.of(entry.name) if stem_counts[entry.stem] == 1 else ())]
            sidecars += [table for table in folder.tables if table not in sidecars]
            paths = tuple(Path(sidecar.path) for sidecar in sidecars)
            stamp = _stamp(sidecars) + tracks_stamp
            yield MediaFile(
                folder.path / entry.name, root, entry.size, entry.modified_ns, paths, stamp, tracks, tracks_stamp
            )


def _stamp(sidecars: list[_Entry]) -> str:
    if not sidecars:
        return ""
    states = ascii([(sidecar.name, sidecar.size, sidecar.modified_ns) for sidecar in sidecars])
    return hashlib.sha256(states.encode()).hexdigest()[:16]


def _without_companions(folder: _Folder, found: Discovery) -> Iterator[_Entry]:
    """Leaves out the moving half of a Live Photo, and the thumbnail of a download."""
    photos = {entry.stem: entry for entry in folder.media if entry.suffix in PHOTOS}
    recordings = {entry.stem: entry for entry in folder.media if entry.suffix not in PHOTOS}
    downloads = {sidecar.stem.removesuffix(".info") for sidecar in folder.sidecars if sidecar.stem.endswith(".info")}
    for entry in folder.media:
        photo, recording = photos.get(entry.stem), recordings.get(entry.stem)
        is_moving_part = photo and entry.suffix in VIDEOS and _is_live_photo(photo, entry)
        if is_moving_part or (recording and entry.suffix in PHOTOS and entry.stem in downloads):
            found.companions += 1
        else:
            yield entry


def _is_live_photo(photo: _Entry, video: _Entry) -> bool:
    from_phone = photo.suffix in (".heic", ".heif") or bool(_PHONE_NAME.match(photo.stem))
    return from_phone and video.suffix in (".mov", ".mp4") and video.size <= LIVE_PHOTO_MAX_BYTES
