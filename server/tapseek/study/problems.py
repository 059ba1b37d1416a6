"""Validation failures in words."""

from pydantic import ValidationError


def explain(error: ValidationError) -> str:
    """Name the first few faulty fields and what is wrong with each. Values are left out: they may be secrets."""
    problems = []
    for problem in error.errors()[:3]:
        place = ".".join(str(part)[:60] for part in problem["loc"])
        reason = problem["msg"].removeprefix("Value error, ")
        if problem["type"] == "extra_forbidden":
            reason = "there is no such field; check its spelling"
        problems.append(f"{place}: {reason}" if place else reason)
    return "; ".join(problems)
