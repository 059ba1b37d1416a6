"""The failures that a user can put right."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from pydantic import ValidationError


class TapseekError(Exception):
    """Its message names the cause and the remedy, and is shown without a traceback."""


class NotFoundError(TapseekError):
    """The named item, keyframe or other thing does not exist."""


class UnreadableError(TapseekError):
    """One file cannot be used. The message gives the reason, without the file's name."""


def explain(error: "ValidationError") -> str:
    """Name the first few faulty fields and what is wrong with each. Free text is left out: it may be a secret."""
    problems = []
    for problem in error.errors()[:3]:
        place = ".".join(str(part)[:60] for part in problem["loc"])
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            reason = "there is no such field; check its spelling"
        elif problem["type"] == "literal_error":
            reason = f"{str(problem['input'])[:60]!r} is not known. {reason}"
        problems.append(f"{place}: {reason}" if place else reason)
    return "; ".join(problems)


@contextmanager
def blaming_the_model() -> Iterator[None]:
    """A model that fails would fail on every file, so it must stop the run and not have them all skipped."""
    try:
        yield
    except TapseekError:
        raise
    except Exception as error:
        raise TapseekError(
            f"The model could not run ({type(error).__name__}: {error}). If a GPU is the cause, "
            "set CUDA_VISIBLE_DEVICES= to use the CPU. Finished work is kept."
        ) from error
