import base64
import json
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup

from support.study_data import attempt, check, event, respond, search, study
from tapseek.study.analysis.page import render_page
from tapseek.study.analysis.questionnaires import SUS_ITEMS, sus_score
from tapseek.study.analysis.report import build_report


def page_of(data):
    report = build_report(data)
    json.dumps(report, allow_nan=False)
    return BeautifulSoup(render_page(report), "html.parser")


def test_a_miss_counts_at_the_limit_and_only_real_tasks_count():
    data = study({"experts": 3})
    attempt(data, "P1", "t0", 30)
    attempt(data, "P1", "t1", outcome="gave_up", seconds=12)
    attempt(data, "P2", "t0", 90)
    attempt(data, "P2", "t1", 180)
    attempt(data, "P1", "practice", 1)
    attempt(data, "P1", "t2", 1, voided=True)
    attempt(data, "P2", "t2", outcome="skipped")
    attempt(data, "P2", "t3", outcome="running")
    attempt(data, "P3", "t0", 1)
    data.participants[2] = replace(data.participants[2], status="replaced")

    report = build_report(data)
    experts = report["groups"]["experts"]
    assert (experts["tasks"], experts["found"], experts["mean_inverted_rank"]) == (4, 0.75, 0.75)
    assert (experts["mean_seconds"], experts["mean_seconds_when_found"]) == ((30 + 300 + 90 + 180) / 4, 100)
    assert experts["dres_score"] == pytest.approx((950 + 0 + 850 + 700) / 4)
    assert dict(experts["time_to_find"]) == pytest.approx({30: 0.25, 90: 0.5, 180: 0.75, 300: 0.75})
    assert (experts["best_run"]["found"], experts["best_run"]["mean_seconds"]) == (1, (30 + 180) / 2)
    assert report["topics"]["t1"]["groups"]["experts"]["mean_seconds"] == 240
    assert "practice" not in report["topics"]
    assert [report["progress"][key] for key in ("planned", "voided", "skipped", "running", "replaced")] == [
        8,
        1,
        1,
        1,
        1,
    ]


@pytest.mark.parametrize(("checks", "score"), [("free", 950), ("scored", 850)])
def test_wrong_checks_cost_points_only_where_the_study_said_so(checks, score):
    data = study({"all": 1}, checks=checks)
    check(data, attempt(data, "P1", "t0", 30), 10, "WRONG", item="v3")
    assert build_report(data)["groups"]["all"]["dres_score"] == pytest.approx(score)


def test_adhoc_tasks_are_scored_against_everyones_finds():
    data = study({"a": 1, "b": 1})
    first, second = (attempt(data, who, "dogs", outcome="finished") for who in ("P1", "P2"))
    for task, item, verdict in [(first, "x", "CORRECT"), (first, "y", "CORRECT"), (second, "x", "CORRECT")]:
        check(data, task, 20, verdict, item=item)
    check(data, second, 30, "INDETERMINATE", item="z")
    report = build_report(data)
    assert [(group["dres_score"], group["scoreboard"]) for group in report["groups"].values()] == [
        (1000, 1000),
        (500, 500),
    ]
    assert (report["groups"]["a"]["mean_inverted_rank"], report["progress"]["unjudged"]) == (None, 1)


def test_typing_and_paging_are_not_rewordings():
    data = study({"all": 1})
    task = attempt(data, "P1", "t2")
    for seconds, text in enumerate(["re", "red b", "red bs", "red b", "red bus"]):
        search(data, task, seconds, 90, text=text)
    search(data, task, 5, 90, text="Red bus ")
    search(data, task, 20, 90, text="red bus", offset=100)
    search(data, task, 30, 4, text="red bus at night")
    search(data, task, 40, 2, text="red bus at night", like=[3])
    event(data, task, 41, "seen", items="not a list")
    event(data, task, 42, "seen", items=[7, 2])
    event(data, task, 43, "play", item=7)
    event(data, attempt(data, "P1", "t3"), 5, "seen", items=[2])

    report = build_report(data)
    topic = report["topics"]["t2"]
    assert (topic["queries"], topic["rewordings"]) == (3, 1)
    assert (topic["first_query_inverted_rank"], topic["best_query_inverted_rank"]) == (1 / 90, 1 / 2)
    assert [name for name, share in topic["features"].items() if share] == ["text", "feedback", "playback"]
    assert (report["groups"]["all"]["misses"], report["groups"]["all"]["overlooked"]) == (2, 1)


def test_questionnaires_count_each_participant_once():
    data = study({"all": 2})
    for who, topic, hard in [("P1", "t0", 1), ("P1", "t1", 3), ("P2", "t0", 7), ("P2", "practice", 1)]:
        respond(data, who, "task", attempt(data, who, topic), hard=hard)
    respond(data, "P1", "final", satisfaction=6, tablet="no", remarks="Fine")
    respond(data, "P2", "final", satisfaction=7, tablet="no")
    respond(data, "P1", "sus", **dict(zip(SUS_ITEMS, [4, 2] * 5, strict=True)))
    forms = build_report(data)["groups"]["all"]["questionnaires"]
    assert (forms["task"]["hard"]["mean"], forms["task"]["hard"]["n"]) == ((2 + 7) / 2, 2)
    assert (forms["final"]["satisfaction"]["median"], forms["sus"]["score"]["mean"]) == (6.5, 75)
    assert build_report(data)["topics"]["t0"]["questionnaires"]["task"]["hard"]["median"] == (1 + 7) / 2
    assert forms["final"]["tablet"]["counts"] == {"yes": 0, "no": 2}
    assert [sus_score(dict(zip(SUS_ITEMS, pair * 5, strict=True))) for pair in ([5, 1], [1, 5])] == [100, 0]
    assert sus_score({"sus1": 5}) is None


def test_groups_and_conditions_are_compared_with_the_studys_margin():
    conditions = [{"name": "full"}, {"name": "plain", "disable": ["feedback"]}]
    data = study({"a": 4, "b": 4, "c": 4}, conditions=conditions, analysis={"margin_seconds": 20})
    for number, person in enumerate(data.participants):
        for topic in range(4):
            plain = (number + topic) % 2
            seconds = 20 + 10 * topic + 100 * (person.group == "c") + 40 * plain + (number * 7 + topic * number) % 5
            attempt(data, person.id, f"t{topic}", seconds, condition=conditions[plain]["name"])
    timed = {(c["first"], c["second"]): c for c in build_report(data)["comparisons"] if c["measure"] == "seconds"}
    assert timed["a", "c"]["verdict"] == timed["full", "plain"]["verdict"] == "different"
    assert timed["a", "b"]["verdict"] == "equivalent"
    assert timed["a", "c"]["difference"] == pytest.approx(-100, abs=2)
    assert (timed["full", "plain"]["difference"], timed["full", "plain"]["paired"]) == (pytest.approx(-40, abs=2), True)
    assert len(page_of(data).select("img")) == 4


def test_empty_partial_and_one_group_studies_say_what_they_are():
    data = study({"experts": 2, "novices": 2})
    assert build_report(data)["groups"]["novices"]["found"] is None
    assert "No task has been finished yet" in page_of(data).text
    attempt(data, "P1", "t0", 30)
    assert "1 of 16 tasks" in (text := page_of(data).text)
    assert "inconclusive. It takes two participants" in text
    alone = study({"all": 1}, simulated=True)
    attempt(alone, "P1", "t0")
    assert "nothing is compared" in (text := page_of(alone).text)
    assert "Simulated participants." in text


@pytest.mark.parametrize("text", ["<script>alert(1)</script>", '"><img src=x>', "_$\\frac{ 専門家\x01", "items"])
def test_peoples_text_stays_text_and_the_page_needs_nothing_else(text):
    data = study({text: 1}, title=text)
    attempt(data, "P1", "t0", 30)
    respond(data, "P1", "final", remarks=text)
    page = page_of(data)
    assert page.h1.text == page.bdi.text == text
    assert not page.select("script, link, [href]")
    images = [ElementTree.fromstring(base64.b64decode(image["src"].split(",")[1])) for image in page.select("[src]")]
    assert len(images) == 3
    assert all(text.replace("\x01", "") in "".join(image.itertext()) for image in images)
    assert "/home/someone" not in str(page)
