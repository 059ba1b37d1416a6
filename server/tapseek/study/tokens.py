"""Tokens and personal codes, in a form that can be typed on a tablet."""

import os
import secrets
from pathlib import Path

from tapseek.errors import TapseekError

ALPHABET = "23456789abcdefghjkmnpqrstuvwxyz"  # without 0, 1, i, l and o, which are misread


def new_secret(groups: int) -> str:
    """Groups of four characters, which hold nearly 20 bits each."""
    return "-".join("".join(secrets.choice(ALPHABET) for _ in range(4)) for _ in range(groups))


def stored_secret(path: Path, variable: str | None = None, groups: int = 4) -> str:
    """The environment variable if it is set. Otherwise the file's secret, made on first use for its owner's eyes."""
    if variable and (given := os.environ.get(variable, "").strip()):
        return given
    try:
        with os.fdopen(os.open(path, os.O_RDWR | os.O_CREAT, 0o600), "r+", encoding="utf-8") as file:
            secret = file.read().strip()
            if not secret:
                secret = new_secret(groups)
                file.write(secret + "\n")
    except OSError as error:
        raise TapseekError(f"Cannot keep a secret in {path}: {error.strerror}. Make its folder writable.") from None
    return secret


def access_token(folder: Path) -> str:
    return stored_secret(folder / "token", "TAPSEEK_TOKEN")


def plain_code(typed: str) -> str:
    """A personal code without regard to case, spaces or dashes."""
    return "".join(filter(str.isalnum, typed.lower()))
