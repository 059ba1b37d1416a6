import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapseek.search.evaluation import score_run, trec_run
from tapseek.search.fusion import min_max
from tapseek.search.sequence import read_steps
from tapseek.search.views import spread


def test_min_max_maps_a_list_onto_0_to_1():
    assert min_max(np.float32([2, 3, 6]), 2, 6).tolist() == [0, 0.25, 1]
    assert min_max(np.float32([4, 4]), 4, 4).tolist() == [1, 1]


@given(st.integers(1, 300), st.data())
def test_a_result_shows_its_best_keyframe_then_a_spread_of_the_rest(count, data):
    best = data.draw(st.integers(7, 7 + count - 1))
    first, *rest = spread(7, count, best)
    assert first == best
    assert rest == sorted(set(rest) - {best})
    assert len(rest) == min(count, 10) - 1
    assert all(7 <= keyframe < 7 + count for keyframe in rest)


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("a dog on a beach, then a bonfire", ["a dog on a beach", "a bonfire"]),
        ("rain and THEN sun followed by snow", ["rain", "sun", "snow"]),
        ("and then the printers came", ["and then the printers came"]),
        ("a dog, then", ["a dog, then"]),
        ("Athens", ["Athens"]),
    ],
)
def test_steps_are_read_from_plain_words(text, steps):
    assert read_steps(text) == steps


def test_a_run_is_scored_by_its_ranks():
    scores = score_run({"1": ["a", "b"], "2": ["z", "b"], "3": ["a"]}, {"1": {"a": 1}, "2": {"b": 1}, "9": {"a": 1}})
    assert (scores["topics"], scores["R@1"], scores["R@5"], scores["RR"]) == (2, 0.5, 1, (1 + 1 / 2) / 2)


def test_a_trec_run_keeps_six_columns_whatever_the_names():
    assert trec_run({"t 1": ["my clip", "b"]}) == "t%201 Q0 my%20clip 1 2 tapseek\nt%201 Q0 b 2 1 tapseek\n"
