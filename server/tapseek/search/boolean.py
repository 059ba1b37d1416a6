"""Descriptions joined by AND, OR and NOT. Only capitals are operators, so ordinary sentences stay as they are."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from tapseek.collection.arrays import Ids, Mask, Scores
from tapseek.errors import TapseekError
from tapseek.search.fusion import Fusion
from tapseek.search.sources.source import Source

MOST_OPERANDS = MOST_NESTING = 8
# Where in its range of scores a description turns from false to true, and how softly.
MIDPOINT, SOFTNESS = 0.68, 0.08

_OPERATORS = ("AND", "OR", "NOT")
_TOKEN = re.compile(r'"[^"]*"|[()]|[^\s()]+')


@dataclass(frozen=True)
class Formula:
    operator: str
    operands: tuple["Formula | str", ...]

    def texts(self, wanted: bool = True) -> Iterator[tuple[str, bool]]:
        """Each description, and whether it is wanted rather than ruled out."""
        wanted ^= self.operator == "NOT"
        for operand in self.operands:
            yield from [(operand, wanted)] if isinstance(operand, str) else operand.texts(wanted)


def read_formula(text: str) -> Formula | None:
    """NOT binds tightest, then AND, then OR. A half-typed formula is read as far as it goes."""
    words = _TOKEN.findall(text)
    tokens: list[str] = []
    in_text = found = False
    for at, word in enumerate(words):
        # Between other capitals it is a word on a sign: DO NOT ENTER.
        beside = [other for other in words[max(at - 1, 0) : at + 2] if other not in _OPERATORS]
        is_operator = word in _OPERATORS and not (
            beside and all(len(other) > 1 and other.isupper() for other in beside)
        )
        if is_operator or word in "()":
            tokens.append(word)
        elif in_text:
            tokens[-1] += f" {word}"
        else:
            tokens.append(f" {word}")  # the space keeps it from being taken for an operator
        in_text, found = not (is_operator or word in "()"), found or is_operator
    if not found:
        return None
    if max(tokens.count("("), tokens.count("NOT")) > MOST_NESTING or sum(t[0] == " " for t in tokens) > MOST_OPERANDS:
        raise TapseekError(f"A query can join {MOST_OPERANDS} descriptions, with as many brackets. Use fewer.")
    tokens.reverse()
    parts = []
    while tokens:
        parts.append(_either(tokens))
        del tokens[-1:]  # a closing bracket that was never opened
    formula = _joined("AND", parts)
    return Formula("AND", (formula,)) if isinstance(formula, str) else formula


class FormulaSource(Source):
    """Fuzzy logic over each description's fused score: AND multiplies, OR takes the larger, and NOT is 1 - x."""

    name = "formula"

    def __init__(self, formula: Formula, lists_for: Callable[[str], Fusion]) -> None:
        self._formula = formula
        self._fusions = {text: lists_for(text) for text, _ in formula.texts()}
        self._ranges: dict[str, tuple[float, float]] = {}

    def best(self, allowed: Mask, depth: int) -> Ids:
        # Those under NOT too, since their best matches set their scale; and a spread, for a formula that is all NOT.
        spread = np.flatnonzero(allowed)
        found = [fusion.candidates(allowed, depth) for fusion in self._fusions.values()]
        return np.concatenate([*found, spread[:: 1 + len(spread) // depth]])

    def scores(self, keyframes: Ids) -> Scores:
        return self._truth(self._formula, keyframes)

    def weight(self, low: float, high: float) -> float:
        return 1

    def grounds(self, keyframes: Ids) -> list[tuple[Source, Scores]]:
        """The lists of the wanted descriptions, each with its share of every keyframe's score."""
        wanted = {text: self._fusions[text] for text, is_wanted in self._formula.texts() if is_wanted}
        sources = [source for fusion in wanted.values() for source in fusion.sources]
        rows = [
            np.maximum(fusion.parts(keyframes), 0) * self._truth(text, keyframes) for text, fusion in wanted.items()
        ]
        parts = np.concatenate([np.empty((0, len(keyframes)), np.float32), *rows])
        return list(zip(sources, parts / np.maximum(parts.sum(axis=0), 1e-9), strict=True))

    def _truth(self, node: Formula | str, keyframes: Ids) -> Scores:
        if isinstance(node, str):
            scores = self._fusions[node].parts(keyframes).sum(axis=0)
            low, high = self._ranges.setdefault(node, (float(scores.min()), float(scores.max())))
            return (1 + np.tanh(((scores - low) / max(high - low, 1e-6) - MIDPOINT) / (2 * SOFTNESS))) / 2
        truths = np.array([self._truth(operand, keyframes) for operand in node.operands])
        return {"AND": truths.prod(axis=0), "OR": truths.max(axis=0), "NOT": 1 - truths[0]}[node.operator]


def _either(tokens: list[str]) -> Formula | str | None:
    choices: list[list[Formula | str | None]] = [[]]
    while tokens and tokens[-1] != ")":
        if tokens[-1] not in ("AND", "OR"):
            choices[-1].append(_operand(tokens))
        elif tokens.pop() == "OR":
            choices.append([])
    return _joined("OR", [_joined("AND", choice) for choice in choices])


def _operand(tokens: list[str]) -> Formula | str | None:
    if not tokens or tokens[-1] in ("AND", "OR", ")"):
        return None
    token = tokens.pop()
    if token == "NOT":
        return (negated := _operand(tokens)) and Formula("NOT", (negated,))
    if token != "(":
        return token.strip()
    inside = _either(tokens)
    del tokens[-1:]
    return inside


def _joined(operator: str, operands: list[Formula | str | None]) -> Formula | str | None:
    given = tuple(operand for operand in operands if operand)
    return Formula(operator, given) if len(given) > 1 else given[0] if given else None
