"""Where converted models are kept between runs."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The user's cache folder for Tapseek, or the one that TAPSEEK_CACHE names. It exists afterwards."""
    folder = Path(os.environ.get("TAPSEEK_CACHE") or platformdirs.user_cache_path("tapseek")).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    return folder
