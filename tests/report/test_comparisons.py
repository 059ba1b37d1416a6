import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.weightstats import ttost_ind

from tapseek.study.analysis.compare import compare, verdict

calibration = runpy.run_path(str(Path(__file__).parents[2] / "experiments/study_calibration.py"))
Scenario, rates, simulate = (calibration[name] for name in ("Scenario", "rates", "simulate"))


def everyone_does_everything(first, second):
    """Tasks whose time is exactly a participant's level plus a topic's."""
    people = [(f"a{n}", True, level) for n, level in enumerate(first)]
    people += [(f"b{n}", False, level) for n, level in enumerate(second)]
    rows = [(name, side, f"t{hard}", level + hard) for name, side, level in people for hard in (0, 40, 150)]
    return pd.DataFrame(rows, columns=["participant", "first", "topic", "value"])


def test_without_a_difference_it_rejects_at_about_the_stated_rate_where_a_naive_test_does_not():
    shares = rates(Scenario(participant_spread=0.8), studies=200, seed=1)
    assert 0.01 <= shares["time"] <= 0.09
    assert shares["found"] <= 0.09
    assert shares["naive"] > 0.15


def test_a_planted_difference_is_found_and_its_interval_holds_the_truth():
    shares = rates(Scenario(time_ratio=1 / 3), studies=40, seed=1)
    assert shares["time"] >= 0.9
    assert shares["covered"] >= 0.85
    assert shares["equivalent"] == 0


def test_when_topics_add_nothing_it_is_welchs_test_on_participants():
    first, second = [50, 80, 65], [90, 70, 120, 100, 85]
    result, welch = (
        compare(everyone_does_everything(first, second), 60),
        stats.ttest_ind(first, second, equal_var=False),
    )
    assert (result.difference, result.p, result.df) == pytest.approx((65 - 93, welch.pvalue, welch.df))
    assert result.interval == pytest.approx(welch.confidence_interval())
    assert result.equivalence_p == pytest.approx(ttost_ind(np.array(first), np.array(second), -60, 60, "unequal")[0])


def test_when_everyone_meets_both_sides_it_is_the_paired_test():
    first, second = [50, 80, 65, 120], [58, 83, 77, 121]
    tasks = everyone_does_everything(first, second)
    result = compare(tasks.assign(participant=tasks.participant.str[1:]))
    assert result.paired
    assert result.p == pytest.approx(stats.ttest_rel(first, second).pvalue)


def test_a_side_that_drew_harder_topics_is_not_slower_for_it():
    tasks = everyone_does_everything([50, 60, 70], [50, 60, 70])
    lucky = tasks[tasks["first"] | (tasks.topic != "t150") | (tasks.participant == "b1")]
    assert compare(lucky).difference == pytest.approx(0, abs=1e-6)


@pytest.mark.parametrize(("first", "second"), [([], []), ([50], [60, 70]), ([50, 60], []), ([50, 50], [50, 50])])
def test_too_little_data_is_inconclusive_with_a_reason(first, second):
    result = compare(everyone_does_everything(first, second), 30)
    assert result.note
    assert verdict(result.p, result.equivalence_p) == "inconclusive"


def test_a_pilots_interval_stays_within_what_is_possible():
    tasks = everyone_does_everything([0, 140], [5, 150])
    free, bounded = compare(tasks, 30), compare(tasks, 30, largest=300)
    assert free.interval[0] < -300 and bounded.interval == (-300, 300)
    assert (bounded.p, bounded.equivalence_p) == (free.p, free.equivalence_p)


def test_a_failure_to_reject_is_not_called_equivalence():
    assert verdict(0.4, 0.3) == "inconclusive"
    assert verdict(0.4, 0.01) == "equivalent"
    assert verdict(0.01, 0.3) == "different"
    assert verdict(0.01, 0.01) == "different, within the margin"


@given(st.integers(0, 10**6), st.floats(0, 0.97), st.booleans())
def test_swapping_the_sides_of_any_partial_study_only_changes_the_sign(seed, lost, within):
    tasks = simulate(
        Scenario(sizes=(3, 4), topics=6, topics_each=4, lost=lost, within=within), np.random.default_rng(seed)
    )
    tasks = tasks.assign(value=tasks.seconds)
    forward, backward = compare(tasks, 30), compare(tasks.assign(first=~tasks["first"]), 30)
    assert forward.note == backward.note
    if forward.note is None:
        assert 0 <= forward.p <= 1
        assert (forward.difference, forward.p) == pytest.approx((-backward.difference, backward.p), abs=1e-6)
