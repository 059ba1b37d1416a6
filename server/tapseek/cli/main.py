"""The `tapseek` command."""

import logging
import os
import sqlite3
import sys
from importlib import import_module
from typing import Any

import click

from tapseek import __version__
from tapseek.errors import TapseekError

# The products here are small, and OpenBLAS's idle threads would spin on the cores that the models need.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

# In the order that --help shows. Each lives in the module of its name, which is imported only when it is needed.
COMMANDS = (
    "demo",
    "index",
    "serve",
    "search",
    "items",
    "status",
    "doctor",
    "remove",
    "import",
    "label",
    "teach",
    "evaluate",
    "tune",
    "study",
)


class _Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, context: click.Context, name: str) -> click.Command | None:
        module = {"import": "import_"}.get(name, name)
        return getattr(import_module(f"tapseek.cli.{module}"), module) if name in COMMANDS else None

    def invoke(self, context: click.Context) -> Any:
        try:
            return super().invoke(context)
        except BrokenPipeError:
            raise
        except (TapseekError, OSError, sqlite3.OperationalError) as error:
            raise click.ClickException(str(error)) from None


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # Looked up each time, because a progress bar takes over the stream while it is shown.
        print(self.format(record), file=sys.stderr)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Find one video or moment in a collection, from a tablet."""
    logger = logging.getLogger("tapseek")
    logger.setLevel(logging.INFO)
    logger.handlers = [_Notices()]
    logger.propagate = False
