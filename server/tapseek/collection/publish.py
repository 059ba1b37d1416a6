"""Turns the catalog into a new generation, and clears away what no generation needs."""

import shutil
import sqlite3
import time
from collections import Counter
from itertools import groupby
from pathlib import Path, PurePath

import numpy as np

from tapseek.collection.arrays import building, load_arrays, replace_file, save_arrays
from tapseek.collection.detections import write_detections
from tapseek.collection.diary import Diary, build_diary
from tapseek.collection.embeddings import embeddings_folder, map_rows
from tapseek.collection.generation import generation_folder
from tapseek.collection.layout import build_layout
from tapseek.collection.looks import update_looks
from tapseek.collection.manifest import Manifest, Second, read_manifest
from tapseek.collection.patches import patch_count, patches_folder, update_patch_codes
from tapseek.collection.places import Places, write_places
from tapseek.collection.settings import read_settings
from tapseek.collection.text_index import update_segments
from tapseek.collection.vectors import Rows, update_codes, update_forest
from tapseek.models.record import ModelRecord

# A server opens parts of a generation on first use, so they outlive it for a while.
GRACE_SECONDS = 120


def publish(
    home: Path,
    catalog: sqlite3.Connection,
    old: Manifest,
    model: ModelRecord | None,
    second: Second | None,
    finished: bool,
) -> Manifest:
    """Builds only what has changed, and swaps the manifest last. Nothing is published if nothing has changed."""
    settings = read_settings(home / "settings.toml")
    (revision,) = catalog.execute("SELECT revision FROM state").fetchone()
    changes = {"revision": revision, "finished": finished, "model": model, "second": second}
    changes["text"] = tuple(update_segments(home / "text", catalog, old.text, settings, finished))
    rows, same_model = np.empty((0, 1), np.float16), bool(model and old.model and old.model.name == model.name)
    if model:
        folder = embeddings_folder(home, model)
        (count,) = catalog.execute("SELECT ifnull(max(id) + 1, 0) FROM keyframes").fetchone()
        rows = map_rows(folder, "keyframes", count, model)
        changes["codes"] = tuple(update_codes(folder, rows, old.codes if same_model else ()))
        forest = old.forest if same_model else None
        changes["forest"] = update_forest(folder, rows, forest) if settings.vectors == "annoy" else None
        update_looks(home, old.looks, count)
        patches = patch_count(catalog, model)
        patch_codes = update_patch_codes(home, model, patches, old.patch_codes if same_model else ())
        changes |= {"looks": count, "patches": patches, "patch_codes": patch_codes}
    if old.generation and old.model_copy(update=changes) == old:
        return old

    manifest = old.model_copy(update=changes | {"generation": old.generation + 1})
    content = manifest.model_dump_json(indent=2).encode()
    _name_items(catalog)
    with building(generation_folder(home, manifest.generation)) as partial:
        _write_arrays(partial, catalog, rows, generation_folder(home, old.generation) if same_model else None)
        (partial / "manifest.json").write_bytes(content)
    replace_file(home / "manifest.json", content)
    _collect_garbage(home)
    return manifest


def distinct_names(paths: list[PurePath]) -> list[str]:
    """For files with one stem, the shortest ends of their paths that tell them apart."""
    depth = 1
    while max(Counter(names := ["/".join(path.parts[-depth:]) for path in paths]).values()) > 1:
        if depth >= max(len(path.parts) for path in paths):
            break
        depth += 1
    return names


def _write_arrays(folder: Path, catalog: sqlite3.Connection, rows: Rows, before: Path | None) -> None:
    """Days and places that have not changed are taken from the generation in `before`."""
    layout, diary, places = build_layout(catalog), None, None
    if before:
        diary, places = Diary(**load_arrays(before / "diary")), Places(before / "places")
    save_arrays(folder, vars(layout))
    save_arrays(folder / "diary", vars(build_diary(catalog, layout, rows, diary)))
    write_places(folder / "places", catalog, layout, places)
    write_detections(folder / "detections", catalog)


def _name_items(catalog: sqlite3.Connection) -> None:
    shared = "SELECT stem FROM items WHERE NOT removed GROUP BY stem HAVING count(*) > 1"
    clashes = catalog.execute(
        f"SELECT stem, id, path FROM items WHERE NOT removed AND stem IN ({shared}) ORDER BY stem"
    )
    names: list[tuple[str, int]] = []
    for _, group in groupby(clashes, lambda row: row[0]):
        _, ids, paths = zip(*group, strict=True)
        names += zip(distinct_names([PurePath(path.decode(errors="replace")) for path in paths]), ids, strict=True)
    with catalog:
        catalog.execute(f"UPDATE items SET name = stem WHERE name != stem AND stem NOT IN ({shared})")
        catalog.executemany("UPDATE items SET name = ?1 WHERE id = ?2 AND name != ?1", names)


def _collect_garbage(home: Path) -> None:
    folders = sorted((f for f in (home / "generations").iterdir() if f.name.isdigit()), key=lambda f: int(f.name))
    needed = set()
    for folder, successor in zip(folders, [*folders[1:], None], strict=True):
        if not successor or (folder / "catalog.db").exists() or time.time() - successor.stat().st_mtime < GRACE_SECONDS:
            needed |= {folder, *_parts(home, read_manifest(folder / "manifest.json"))}
    for pattern in ("generations/*", "text/*", "embeddings/**/codes/*", "embeddings/*/forests/*"):
        for folder in set(home.glob(pattern)) - needed:
            shutil.rmtree(folder, ignore_errors=True)  # Windows keeps files that are open; the next run gets them


def _parts(home: Path, manifest: Manifest) -> list[Path]:
    parts = [home / "text" / span.name for span in manifest.text]
    if manifest.model:
        folder = embeddings_folder(home, manifest.model)
        parts += [folder / "codes" / span.name for span in manifest.codes]
        parts += [patches_folder(home, manifest.model) / "codes" / span.name for span in manifest.patch_codes]
        parts += [folder / "forests" / manifest.forest.name] if manifest.forest else []
    if second := manifest.second:
        parts += [embeddings_folder(home, second.model) / "codes" / span.name for span in second.codes]
    return parts
