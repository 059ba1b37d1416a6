"""A study in one zip file. The collection is not in it, nor the media copies, which are made again."""

import shutil
import zipfile
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory

from tapseek.errors import TapseekError
from tapseek.study.folder import StudyFolder, require_empty
from tapseek.study.log import copy_log, reading

FILES = ("study.toml", "topics.json", "pin.json", "token", "console-token", "cookie-key")
LOGS = ("log.db", "simulated.db")


def back_up(folder: StudyFolder, to: Path) -> None:
    """Safe while the study runs: each log is copied as it stands at one instant."""
    if to.exists():
        raise TapseekError(f"{to} already exists. Name a new file, so that no backup is overwritten.")
    to.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=to.parent) as name:
        scratch = Path(name)
        partial = scratch / "backup.zip"
        partial.touch(mode=0o600)  # it holds the tokens and the personal codes
        with zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            for name in (*FILES, *LOGS):
                source = folder.path / name
                if source.exists():
                    if name in LOGS:
                        copy_log(source, scratch / name)
                        source = scratch / name
                    archive.write(source, name)
        partial.replace(to)


def restore(backup: Path, to: Path) -> None:
    require_empty(to)
    to.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=to.parent) as name:
        scratch = Path(name) / "study"
        scratch.mkdir(mode=0o700)
        try:
            with zipfile.ZipFile(backup) as archive:
                for name in {*FILES, *LOGS}.intersection(archive.namelist()):
                    Path(archive.extract(name, scratch)).chmod(0o600)
        except (zipfile.BadZipFile, zlib.error) as error:
            raise TapseekError(f"{backup} is damaged or is not a backup: {error}.") from None
        if not (scratch / "study.toml").exists():
            raise TapseekError(f"{backup} holds no study. Give a file that `tapseek study backup` wrote.")
        for log in scratch.glob("*.db"):
            with reading(log):  # refuses a newer format
                pass
        shutil.copytree(scratch, to, dirs_exist_ok=True)
