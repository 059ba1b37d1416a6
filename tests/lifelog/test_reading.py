"""Dates, places, gaps and operators in plain words."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tapseek.errors import TapseekError
from tapseek.search.boolean import Formula, read_formula
from tapseek.search.lifelog.gaps import read_gap, split_at_gaps
from tapseek.search.lifelog.reading import read_filters, without
from tapseek.search.query import Condition

PLACES = {name.lower(): ("country", name) for name in ("Greece", "Turkey", "China", "Ireland")}
PLACES |= {"dublin": ("city", "Dublin"), "of": ("city", "Of"), "home": ("place", "Home")}


@pytest.mark.parametrize(
    ("text", "labels", "rest"),
    [
        ("Saturday morning in Greece in 2019", ["Greece", "2019", "Saturday", "morning"], ""),
        ("a dog in greece", ["Greece"], "a dog"),
        ("A red taxi. It was on the 29th April 2020.", ["2020", "April", "day 29"], "A red taxi."),
        ("a basket on the last day of May", ["May", "last day"], "a basket"),
        ("lunch on 2019-05-11", ["2019", "May", "day 11"], "lunch"),
        ("a bus on 13/05/19", ["2019", "May", "day 13"], "a bus"),
        ("cooking in the evening, between 5 and 6pm", ["evening", "5 to 6pm"], "cooking"),
        ("a picnic in mid-May", ["May"], "a picnic"),
        ("cake on Saturday or Sunday", ["Saturday or Sunday"], "cake"),
        ("a beach, not in Ireland", ["not Ireland"], "a beach"),
        ("coffee at home after 6pm", ["after 6pm", "Home"], "coffee"),
        ("snow before March 2020", ["before March 2020"], "snow"),
        ("roast turkey on Sunday", ["Sunday"], "roast turkey"),
        ("a flight to China on Monday", ["Monday"], "a flight to China"),
    ],
)
def test_dates_and_places_are_read_and_leave_the_description(text, labels, rest):
    guesses = read_filters(text, PLACES)
    assert [guess.label for guess in guesses] == labels
    assert without(text, guesses) == rest


@pytest.mark.parametrize(
    ("words", "fields"),
    [
        ("between 6 and 9 May 2019", {"after": "2019-05-06", "before": "2019-05-10"}),
        ("from the 6th of May to 9 May 2019", {"after": "2019-05-06", "before": "2019-05-10"}),
        ("May 6-9, 2019", {"after": "2019-05-06", "before": "2019-05-10"}),
        ("from 2019-05-06 to 2019-05-09", {"after": "2019-05-06", "before": "2019-05-10"}),
        ("December 2021 to January 2022", {"after": "2021-12-01", "before": "2022-02-01"}),
        ("from December to January 2022", {"after": "2021-12-01", "before": "2022-02-01"}),
        ("June to August 2022", {"after": "2022-06-01", "before": "2022-09-01"}),
        ("between 2020 and 2021", {"after": "2020-01-01", "before": "2022-01-01"}),
        ("from 6 to 9 May", {"months": [5], "days": [6, 7, 8, 9]}),
        ("from 28 December to 3 January", {"months": [12, 1]}),
    ],
)
def test_a_range_of_dates_includes_both_ends(words, fields):
    text = f"a dog in Greece {words}"
    place, dates = guesses = read_filters(text, PLACES)
    assert (place.label, dates.label, dates.condition) == ("Greece", words, Condition(**fields))
    assert without(text, guesses) == "a dog"


@pytest.mark.parametrize(
    "text",
    [
        "a man may march in a turkey costume",
        "a man in turkey costume",
        "soldiers in march formation",
        "all 3 march in line",
        "tea in china cups",
        "2000 people in a square",
        "a Sunday roast",
        "in the morning sun",
        "good morning",
        "a bus on 03/05/2019",
        'a sign that says "open on Monday"',
        "a flight from Dublin to China",
        "closed from May to July",
        "the score was 12:30",
        "count from 1 to 10",
        "picnic May - 2019",
        "soldiers march 10 to 12 miles",
        "the 2019-2020 season",
        "from 31 February to 3 March 2019",
        "from 9 to 6 May 2019",
        "turkey",
        "May",
    ],
)
def test_words_that_only_look_like_a_date_or_a_place_set_no_filter(text):
    assert read_filters(text, PLACES) == []


WORDS = """in on at not the of or , May 5 31st 2019 Monday night Greece turkey before after 6pm dog
( ) AND OR NOT three days earlier from to between and -"""


@given(st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join) | st.text(max_size=40))
@settings(max_examples=2000)
def test_any_text_can_be_read_and_keeps_its_other_words(text):
    rest = without(text, read_filters(text, PLACES))
    assert rest.count("dog") == text.count("dog")
    assert " ".join(split_at_gaps(text)).count("dog") == text.count("dog")
    formula = read_formula(text)
    assert formula is None or " ".join(part for part, _ in formula.texts()).count("dog") == text.count("dog")


@pytest.mark.parametrize(
    ("step", "text", "hours"),
    [
        ("a flight three days earlier", "a flight", -72),
        ("2 hours later, dinner", "dinner", 2),
        ("half an hour before", None, None),
        ("a swim half an hour before", "a swim", -0.5),
        ("two days after a wedding", "a wedding", -48),
        ("the next day a museum", "a museum", 24),
        ("a flight", None, None),
    ],
)
def test_a_step_gives_its_gap(step, text, hours):
    gap = read_gap(step)
    assert (gap and (gap.text, gap.seconds / 3600)) == (text and (text, hours))


def test_a_clause_with_a_gap_becomes_a_step():
    assert split_at_gaps("A man at a table. I flew here 3 days ago. It rained.") == [
        "A man at a table. It rained",
        "I flew here 3 days ago",
    ]
    assert split_at_gaps("dinner two days after a flight") == ["dinner", "two days after a flight"]
    assert split_at_gaps("a party two weeks ago") == ["a party two weeks ago"]


def test_only_capitals_are_operators():
    assert read_formula("(a dog OR a cat) NOT grass") == Formula(
        "AND", (Formula("OR", ("a dog", "a cat")), Formula("NOT", ("grass",)))
    )
    assert read_formula("black and white, or not") is None
    assert read_formula("a sign: DO NOT ENTER") is None
    with pytest.raises(TapseekError, match="Use fewer"):
        read_formula("(" * 900 + "a OR b")
