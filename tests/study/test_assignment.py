import tomllib
from collections import Counter
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapseek.study.design import Design
from tapseek.study.folder import TEMPLATE
from tapseek.study.latin import make_roster, williams_row
from tapseek.study.records import Pin, Plan
from tapseek.study.topics import Topic

PIN = Pin(collection="", name="", uid="", generation=1, settings={}, version="")
TWO_CONDITIONS = [{"name": "full"}, {"name": "plain", "disable": ["similarity"]}]


def roster(count=24, **changes):
    design = Design.model_validate(tomllib.loads(TEMPLATE.read_text()) | changes)
    training, *topics = (Topic(id=f"t{n}", kind="adhoc", text="x") for n in range(count + 1))
    return make_roster(Plan(design=design, pin=PIN, topics=topics, training=training, item_ids={}, simulated=False))


def tasks(people, group):
    return [task for person in people if person.group == group for task in person.tasks if not task.training]


def test_the_default_is_the_papers_design():
    people = roster()
    assert Counter(person.group for person in people) == {"expert": 6, "novice": 12}
    assert all([task.training for task in person.tasks] == [True] + [False] * 12 for person in people)
    assert Counter(task.topic for task in tasks(people, "expert")) == {f"t{n}": 3 for n in range(1, 25)}
    assert Counter(task.topic for task in tasks(people, "novice")) == {f"t{n}": 6 for n in range(1, 25)}


@given(st.integers(1, 30), st.integers(1, 30), st.integers(1, 25), st.sampled_from(["random", "balanced"]))
def test_any_design_spreads_topics_evenly_and_repeats_none(count, each, size, order):
    each = min(each, count)
    people = roster(
        count,
        topics={"per_participant": each},
        groups=[{"name": "g", "participants": size}],
        order=order,
        conditions=TWO_CONDITIONS,
    )
    assert all(len({task.topic for task in person.tasks}) == each + 1 for person in people)
    for condition in (None, "full", "plain"):
        uses = Counter(task.topic for task in tasks(people, "g") if condition in (None, task.condition))
        counts = [uses[f"t{n}"] for n in range(1, count + 1)]
        assert max(counts) - min(counts) <= 1


def test_the_seed_changes_the_order_and_not_the_topics():
    assert roster(seed=1) == roster(seed=1) != roster(seed=2)
    assert [set(person.tasks) for person in roster(seed=1)] == [set(person.tasks) for person in roster(seed=2)]


def test_a_balanced_order_puts_each_topic_once_in_each_position_and_after_each_other():
    people = roster(6, topics={}, groups=[{"name": "g", "participants": 6}], order="balanced")
    orders = [[task.topic for task in person.tasks[1:]] for person in people]
    assert all(len(set(column)) == 6 for column in zip(*orders, strict=True))
    assert len({pair for order in orders for pair in pairwise(order)}) == 30


def test_half_of_each_group_meets_each_condition_first():
    firsts = Counter((person.group, person.tasks[1].condition) for person in roster(conditions=TWO_CONDITIONS))
    assert firsts == {("expert", "full"): 3, ("expert", "plain"): 3, ("novice", "full"): 6, ("novice", "plain"): 6}


@pytest.mark.parametrize("size", [2, 3, 4, 5])
def test_each_condition_follows_each_other_equally_often(size):
    pairs = Counter(pair for row in range(2 * size) for pair in pairwise(williams_row(size, row)))
    assert len(pairs) == size * (size - 1) and set(pairs.values()) == {2}
