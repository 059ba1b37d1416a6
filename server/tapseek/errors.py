"""The failures that a user can put right."""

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
    """Name the first few faulty fields and what is wrong with each. Values are left out: they may be secrets."""
    problems = []
    for problem in error.errors()[:3]:
        place = ".".join(str(part)[:60] for part in problem["loc"])
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            reason = "there is no such field; check its spelling"
        problems.append(f"{place}: {reason}" if place else reason)
    return "; ".join(problems)
