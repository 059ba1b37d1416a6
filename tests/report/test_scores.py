import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapseek.study.scores import Submission, avs_scores, kis_score, scoreboard


def test_every_official_score_is_matched(shared):
    checked = {"KIS": 0, "AVS": 0}
    for path in sorted((shared / "formats/dres").glob("score_vectors_*.json")):
        for task in json.loads(path.read_text()):
            teams = {
                team["team"]: [Submission(ms / 1000, *rest) for ms, *rest in team["submissions"]]
                for team in task["teams"]
            }
            if task["scorer"] == "KIS":
                scores = {team: kis_score(submissions, task["duration_s"]) for team, submissions in teams.items()}
            else:
                scores = avs_scores(teams)
            official = {team["team"]: team["official_score"] for team in task["teams"]}
            assert scores == pytest.approx(official, abs=1e-6), task["task"]
            checked[task["scorer"]] += len(official)
    assert checked == {"KIS": 778, "AVS": 221}


def test_kis_counts_only_wrong_answers_before_the_first_correct_one():
    verdicts = [(200, "WRONG"), (10, "WRONG"), (20, "UNDECIDABLE"), (150, "CORRECT"), (160, "CORRECT")]
    assert kis_score([Submission(*entry) for entry in verdicts], 300) == 500 + 250 - 100
    assert kis_score([Submission(1, "WRONG")], 300) == 0


def test_avs_shares_the_pool_of_all_teams():
    first = [Submission(1, "WRONG", "a"), Submission(2, "CORRECT", "a"), Submission(3, "WRONG", "a")]
    second = [Submission(1, "CORRECT", "b"), Submission(2, "CORRECT", "b"), Submission(3, "CORRECT", "a")]
    scores = avs_scores({"first": first, "second": second, "idle": []})
    assert scores == pytest.approx({"first": 1000 * 0.8 / 2, "second": 1000, "idle": 0})


def test_the_best_team_has_1000_on_the_scoreboard():
    assert scoreboard([{"a": 100, "b": 300}, {"a": 100, "b": 500}]) == {"a": 250, "b": 1000}
    assert scoreboard([{"a": 0}]) == {"a": 0}


answers = st.lists(
    st.builds(Submission, st.floats(0, 305), st.sampled_from(["CORRECT", "WRONG"]), st.sampled_from("ab"))
)


@given(answers, answers)
def test_scores_stay_between_0_and_1000(first, second):
    for score in [kis_score(first, 300), *avs_scores({"a": first, "b": second}).values()]:
        assert 0 <= score <= 1000
