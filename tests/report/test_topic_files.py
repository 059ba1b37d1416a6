import json

import pytest

from tapseek.errors import TapseekError
from tapseek.study.topic_files.load import load_topics
from tapseek.study.topics import Target, Topic

TABLE = """\
id;kind;text;hint 1;hint 2;target;start;end;answer
k1;;A red bus.;It rains.;A red bus. It rains. It is night.;;;;
v1;Visual;;;;clips/bus.mp4;1:05,5;70;
a1;ad-hoc;Any dog;;;;;;
q1;;What colour is it?;;;;;;red | dark red
"""


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def test_a_table_with_qrels_gives_every_kind_of_task(tmp_path):
    qrels = written(tmp_path / "qrels.csv", "topic,item,rel,start,end\nk1,bus,1,2,4.5\nk1,car,0,,\na1,dog.jpg,1,,\n")
    hinted, visual, adhoc, question = load_topics(written(tmp_path / "topics.csv", TABLE), qrels)
    assert [hinted.text_at(seconds) for seconds in (59, 60, 500)] == [
        "A red bus.",
        "A red bus. It rains.",
        "A red bus. It rains. It is night.",
    ]
    moments = [("bus", 2), ("bus", 4.5), ("bus", 4.6), ("bus", None), ("car", 3)]
    assert [hinted.is_target(*moment) for moment in moments] == [True, True, False, False, False]
    assert (visual.kind, visual.shown) == ("visual", Target(item="bus", start=65.5, end=70))
    assert (adhoc.kind, adhoc.targets) == ("adhoc", [Target(item="dog")])
    assert (question.kind, question.answers) == ("question", ["red", "dark red"])
    assert Topic.model_validate_json(hinted.model_dump_json()) == hinted


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("t.tsv", "t1\ta bus", "t1: it has no target"),
        ("t.csv", "id,text,item,start,end\nt1,a bus,b,9,3", "after its end"),
        ("t.csv", "id,text,item,start,end\nt1,a bus,b,9,", "both a start and an end"),
        ("t.csv", 'id,text,item,start,end\nt1,a bus,b,1,"1,500"', "1,500"),
        ("t.csv", "id,text,item,start,end\nt1,a bus,b,01:05:00,01:20:00", "took for hours"),
        ("t.csv", "id,text,kind\nt1,a bus,audio", "use text, visual"),
        ("t.json", '{"tasks": [', "not valid JSON"),
        ("t.json", '{"name": "x"}', "'tasks' is missing"),
        ("t.json", "[" * 100_000, "not a DRES export"),
    ],
    ids=lambda value: value[:20],
)
def test_a_faulty_topic_is_named_with_the_cause(tmp_path, name, text, words):
    with pytest.raises(TapseekError, match=words):
        load_topics(written(tmp_path / name, text))


@pytest.mark.parametrize(
    ("unit", "value"),
    [("MILLISECONDS", "62400"), ("SECONDS", "62.4"), ("FRAME_NUMBER", "1560"), ("TIMECODE", "00:01:02:10")],
)
def test_a_whole_dres_export_is_read_in_each_time_unit(tmp_path, unit, value):
    span = {"start": {"value": value, "unit": unit}, "end": {"value": "99", "unit": "SECONDS"}}
    hints = [{"type": "TEXT", "start": 0, "description": "Q"}]
    targets = {
        "kis": {
            "type": "MEDIA_ITEM_TEMPORAL_RANGE",
            "target": "uuid",
            "item": {"name": "007", "fps": 25},
            "range": span,
        },
        "qa": {"type": "TEXT", "target": "red"},
        "pattern": {"type": "TEXT", "target": r"\red|pink\i"},
    }
    tasks = [{"name": name, "taskType": "T", "targets": [target], "hints": hints} for name, target in targets.items()]
    export = {"description": "words", "template": {"tasks": tasks}, "tasks": [{"templateId": "played"}]}
    kis, question, pattern = load_topics(written(tmp_path / "run.json", json.dumps(export)))
    assert (kis.targets[0].item, kis.targets[0].start) == ("007", pytest.approx(62.4))
    assert (question.kind, question.answers) == ("question", ["red"])
    assert pattern.answers == []


@pytest.mark.parametrize(
    ("name", "count", "topic_id", "target", "hint_times"),
    [
        ("vbs/vbs2025_dres2_template.json", 71, "vbs25-kis-t1", ("15078", 1028, 1063), [60, 120]),
        ("vbs/vbs2023_dres1_tasks.json", 32, "vbs23-kis-t1", ("13872", 57.2, 83), [60, 120]),
        ("vbs/VBS_TextualQueries_19-24.json", 63, "Textual2019-10", ("04408", 107, 126.96), [60, 120]),
        ("lsc/lsc2025_dres2_template.json", 19, "LSC2519", ("20191010_100127_000", None, None), [60, 120]),
        ("lsc/lsc2022_dres1_tasks.json", 15, "LSC22-KIS01", ("20191011_052901_000", None, None), [30, 60]),
        ("lsc/lsc2020_dres0_tasks.json", 27, "LSC49", ("B00008437_21I6X0_20180528_192706E", None, None), [30, 60]),
        ("lsc/lsc22_topics.txt", 14, "LSC22-108", ("20191011_052810_000", None, None), [30, 60]),
    ],
)
def test_the_competitions_own_files_load(shared, name, count, topic_id, target, hint_times):
    topics = {topic.id: topic for topic in load_topics(shared / "formats" / name)}
    assert len(topics) == count
    assert tuple(topics[topic_id].targets[0].model_dump().values()) == target
    assert [hint.at for hint in topics[topic_id].hints[:2]] == hint_times


def test_the_kinds_of_vbs_tasks_are_told_apart(shared):
    topics = {topic.id: topic for topic in load_topics(shared / "formats/vbs/vbs2025_dres2_template.json")}
    kinds = [topics[f"vbs25-{name}"].kind for name in ("kis-t1", "kis-v21", "avs1", "qa1")]
    assert kinds == ["text", "visual", "adhoc", "question"]
    assert topics["vbs25-qa1"].shown == Target(item="04318", start=102, end=117)
    older = load_topics(shared / "formats/vbs/vbs2020_tasks.jsonl")
    assert (len(older), {topic.kind for topic in older}) == (58, {"visual", "adhoc", "text"})


def test_a_hint_that_is_a_new_sentence_follows_a_full_stop(tmp_path):
    table = "id,text,hint 1,hint 2,item\na,A cup of coffee,It is in a vlog,about bikes,clip\n"
    (topic,) = load_topics(written(tmp_path / "topics.csv", table))
    assert topic.text_at(500) == "A cup of coffee. It is in a vlog about bikes"
