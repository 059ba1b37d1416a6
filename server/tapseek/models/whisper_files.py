"""Converts Whisper for CTranslate2 once, and keeps the result. Run as a module, it is the converter."""

import logging
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock

from tapseek.errors import TapseekError
from tapseek.models.cache import cache_folder

WHISPER = "openai/whisper-base"


def whisper_folder(name: str = WHISPER) -> Path:
    """The 8-bit model. Only the first call needs the network."""
    folder = cache_folder() / f"{name.replace('/', '--')}-int8"
    if not folder.is_dir():
        logging.getLogger(__name__).info("Downloading the speech model %s. This takes a minute or two, once.", name)
        with FileLock(f"{folder}.lock"):
            if not folder.is_dir():
                _convert_apart(name, folder)
    return folder


def _convert_apart(name: str, folder: Path) -> None:
    """In another process, which takes torch and its memory away with it."""
    # A converter can outlive a run that was killed, so each one has its own folder.
    unfinished = Path(f"{folder}.{os.getpid()}.part")
    for abandoned in folder.parent.glob(f"{folder.name}.*.part"):
        shutil.rmtree(abandoned, ignore_errors=True)
    converter = subprocess.run(
        [sys.executable, "-m", __name__, name, str(unfinished)],
        capture_output=True,
        text=True,
        errors="replace",
        env=os.environ | {"HF_HUB_DISABLE_TELEMETRY": "1"},
    )
    if converter.returncode:
        shutil.rmtree(unfinished, ignore_errors=True)
        reason = (converter.stderr.strip().splitlines() or [f"exit status {converter.returncode}"])[-1]
        raise TapseekError(
            f"The speech model {name} could not be prepared: {reason}\n"
            "Its first use needs the network and 400 MB of disk. To index without it, pass --stages visual,ocr."
        )
    unfinished.rename(folder)


def _convert(name: str, folder: str) -> None:
    from ctranslate2.converters import TransformersConverter

    converter = TransformersConverter(name, copy_files=["tokenizer.json", "preprocessor_config.json"])
    converter.convert(folder, quantization="int8", force=True)


if __name__ == "__main__":
    _convert(*sys.argv[1:])
