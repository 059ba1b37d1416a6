"""The report's figures and findings in words, for the page and the terminal alike."""

from typing import Any

MISSING = "\N{EN DASH}"
MEASURES = {"seconds": "mean time", "found": "share found"}
CAVEATS = {
    "running": "Tasks still running, left out",
    "skipped": "Tasks skipped, left out",
    "voided": "Tasks voided, left out",
    "with_outage": "Tasks that count although they had an outage",
    "unjudged": "Answers that await a judge, not counted as right",
    "replaced": "Participants replaced, left out",
    "withdrawn": "Participants withdrawn, left out",
}


def number(value: float | None, digits: int = 0) -> str:
    return MISSING if value is None else f"{value:z.{digits}f}"


def percent(share: float | None) -> str:
    return MISSING if share is None else f"{share:.0%}"


def p_value(p: float | None) -> str:
    return "< 0.001" if p is not None and p < 0.001 else number(p, 3)


def amount(value: float | None, measure: str) -> str:
    """A difference in the measure's unit."""
    if value is None:
        return MISSING
    return f"{value:z.1f} s" if measure == "seconds" else f"{100 * value:z.1f} points"


def finding(comparison: dict[str, Any], alpha: float) -> str:
    """One comparison as a few sentences."""
    measure, difference = comparison["measure"], comparison["difference"]
    opening = f"{MEASURES[measure].capitalize()}, {comparison['first']} minus {comparison['second']}: "
    if comparison["note"]:
        return f"{opening}inconclusive. {comparison['note']}"
    low, high = (amount(bound, measure) for bound in comparison["interval"])
    margin = amount(comparison["margin"], measure)
    reading = {
        "different": "Different.",
        "different, within the margin": f"Different, but by less than the margin of {margin}.",
        "equivalent": f"Equivalent within the margin of {margin}.",
        "inconclusive": f"Inconclusive: the data show neither a difference nor equivalence within {margin}.",
    }[comparison["verdict"]]
    return f"{opening}{amount(difference, measure)} ({100 * (1 - alpha):g}% interval {low} to {high}). {reading}"


def caveats(progress: dict[str, int]) -> list[str]:
    lines = [f"{words}: {progress[key]}." for key, words in CAVEATS.items() if progress[key]]
    if progress["done"] < progress["planned"]:
        lines.insert(0, f"The study is incomplete: {progress['done']} of {progress['planned']} tasks count so far.")
    return lines
