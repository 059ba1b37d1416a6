"""Compare two sides (groups or conditions) when tasks repeat over both participants and topics.

The tasks are not independent, so the test is a quasi-F test in its t form, with participants and
topics both random:

    variance = variance between participants + max(0, MS(side x topic) - MS(residual)) * (1/n1 + 1/n2)

The first term is that of Welch's test, or the paired test, on each participant's mean with the topics' difficulty
taken out. The second is there because a side may suit some topics better than others.

A miss counts at the time limit, so the mean time is the restricted mean survival time. All misses on a topic are
censored at the same limit, which makes the plain mean its Kaplan-Meier estimate.
"""

import warnings
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.regression.linear_model import OLS, RegressionResults
from statsmodels.stats.weightstats import CompareMeans, DescrStatsW
from statsmodels.tools.sm_exceptions import SingularMatrixWarning

ALPHA = 0.05
NEGLIGIBLE = 1e-9  # least squares leaves rounding noise where the data do not vary

Verdict = Literal["different", "equivalent", "different, within the margin", "inconclusive"]


@dataclass(frozen=True)
class Comparison:
    """The first side minus the second. What the data cannot give is None, and `note` says why."""

    participants: tuple[int, int]
    topics: int
    paired: bool = False
    difference: float | None = None
    interval: tuple[float, float] | None = None  # at 1 - alpha
    standardised: float | None = None  # in standard deviations of one task, topic and side held equal
    standardised_interval: tuple[float, float] | None = None
    df: float | None = None
    p: float | None = None
    margin: float | None = None
    equivalence_interval: tuple[float, float] | None = None  # at 1 - 2 alpha; inside the margin if the test passes
    equivalence_p: float | None = None  # two one-sided tests
    note: str | None = None


class Variance(NamedTuple):
    value: float
    df: float


def verdict(p: float | None, equivalence_p: float | None, alpha: float = ALPHA) -> Verdict:
    different = p is not None and p < alpha
    if equivalence_p is not None and equivalence_p < alpha:
        return "different, within the margin" if different else "equivalent"
    return "different" if different else "inconclusive"


def compare(
    tasks: pd.DataFrame, margin: float | None = None, alpha: float = ALPHA, largest: float = np.inf
) -> Comparison:
    """`tasks` has a row for each task: `participant`, `topic`, `value`, and `first`, which is true on one side.

    Values lie from 0 to `largest`, so no interval reaches further than that.
    """
    tasks = _on_both_sides(tasks, "topic")
    paired = not _on_both_sides(tasks, "participant").empty
    if paired:
        tasks = _on_both_sides(tasks, "participant")
    first = tasks["first"].astype(bool)
    counts = (tasks.participant[first].nunique(), tasks.participant[~first].nunique())
    topics = tasks.topic.nunique()
    if min(counts) < 2 or topics < 2:
        note = "It takes two participants on each side and two topics that both sides did."
        return Comparison(counts, topics, paired, margin=margin, note=note)

    fit = _least_squares(tasks, tasks.topic, extra=first)
    if fit.df_resid < 1 or fit.model.rank <= topics:
        note = "Too few tasks to tell the sides from the topics."
        return Comparison(counts, topics, paired, margin=margin, note=note)
    difference, between = _between_participants(tasks, fit.model.exog, paired)
    if not between.value:
        note = "The participants do not vary on this measure, so its uncertainty cannot be estimated."
        return Comparison(counts, topics, paired, round(difference, 9), margin=margin, note=note)

    variance = _with_topics(between, tasks)
    error = float(np.sqrt(variance.value))
    estimate = stats.t(variance.df, loc=difference, scale=error)
    bound = max(largest, abs(difference))
    low, high = np.clip(estimate.interval(1 - alpha), -bound, bound).tolist()
    inner_low, inner_high = np.clip(estimate.interval(1 - 2 * alpha), -bound, bound).tolist()
    spread = float(np.sqrt(fit.scale))
    return Comparison(
        counts,
        topics,
        paired,
        difference=difference,
        interval=(low, high),
        standardised=difference / spread,
        standardised_interval=(low / spread, high / spread),
        df=variance.df,
        p=float(2 * min(estimate.cdf(0), estimate.sf(0))),
        margin=margin,
        equivalence_interval=(inner_low, inner_high) if margin else None,
        equivalence_p=float(max(estimate.cdf(-margin), estimate.sf(margin))) if margin else None,
    )


def _on_both_sides(tasks: pd.DataFrame, column: str) -> pd.DataFrame:
    return tasks[tasks.groupby(column)["first"].transform("nunique") == 2]


def _least_squares(tasks: pd.DataFrame, *factors: pd.Series, extra: pd.Series | None = None) -> RegressionResults:
    """Fit a mean for each level of each factor, and a slope for `extra`, which is the last parameter."""
    columns = [pd.get_dummies(factor) for factor in factors] + ([] if extra is None else [extra])
    model = OLS(tasks.value.to_numpy(float), np.column_stack(columns).astype(float), hasconst=True)
    # Crossed factors overlap by design. That leaves the residuals, which are what is used, unique.
    with warnings.catch_warnings(action="ignore", category=SingularMatrixWarning):
        return model.fit()


def _between_participants(tasks: pd.DataFrame, design: np.ndarray, paired: bool) -> tuple[float, Variance]:
    """The difference between the sides' mean participants, and its variance. `design` is topics, then the side.

    Where participants draw different topics, fitting the topics soaks up some of the spread between participants.
    To measure how much, the same sums are done for each participant's indicator, whose true spread is known.
    """
    searchers = [tasks["first"], tasks.participant]
    values = np.column_stack([tasks.value, pd.get_dummies(tasks.groupby(searchers).ngroup())]).astype(float)
    difficulty = design[:, :-1] @ np.linalg.lstsq(design, values)[0][:-1]
    means = pd.DataFrame(values - difficulty, index=tasks.index).groupby(searchers).mean()
    first, second = means.xs(True), means.xs(False)
    differences = (first.mean() - second.mean()).to_numpy()
    welch = CompareMeans(DescrStatsW(first), DescrStatsW(second))
    variances = (DescrStatsW(first - second).std_mean if paired else welch.std_meandiff_separatevar) ** 2
    if variances[0] < NEGLIGIBLE or variances[1:].sum() < NEGLIGIBLE:
        return float(differences[0]), Variance(0, 1)
    df = len(first) - 1 if paired else CompareMeans(DescrStatsW(first[0]), DescrStatsW(second[0])).dof_satt()
    restored = variances[0] * (differences[1:] ** 2).sum() / variances[1:].sum()
    return float(differences[0]), Variance(float(restored), float(df))


def _with_topics(between: Variance, tasks: pd.DataFrame) -> Variance:
    """Add the variance of the difference from topic to topic, with Satterthwaite's degrees of freedom."""
    side = tasks["first"].astype(str)
    searcher = side + tasks.participant
    additive = _least_squares(tasks, searcher, tasks.topic)
    crossed = _least_squares(tasks, searcher, side + tasks.topic)
    interaction_df = additive.df_resid - crossed.df_resid
    if interaction_df < 1 or crossed.df_resid < 1:
        return between
    scale = float((1 / side.value_counts()).sum())
    interaction = Variance(scale * (additive.ssr - crossed.ssr) / interaction_df, interaction_df)
    residual = Variance(scale * crossed.scale, crossed.df_resid)
    if interaction.value <= residual.value:
        return between
    total = between.value + interaction.value - residual.value
    df = total**2 / sum(part.value**2 / part.df for part in (between, interaction, residual))
    return Variance(float(total), float(df))
