import csv

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tapseek.errors import TapseekError
from tapseek.search.topics import ItemNames, read_qrels, read_topics

TOPICS = {"t1": "a man sings, then falls", "t2": "café by the sea"}
QRELS = {"t1": {"My trip, day 1": 1}, "t2": {"00031": 1}}


def saved(folder, text, name="table.txt", encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


@pytest.mark.parametrize(
    "text",
    [
        "t1\ta man sings, then falls\nt2\tcafé by the sea\n",
        'qid,query\r\nt1,"a man sings, then falls"\r\n\r\nt2,café by the sea',
        "\ufeffPilot study;;\nDescription;Notes;Topic ID\na man sings, then falls;easy;t1\ncafé by the sea;;t2\n;;\n",
        "id\ttopic\nt1\ta man sings, then falls\n# was too easy\nt2\tcafé by the sea\n",
        "topic\ttext\nt1\ta man sings, then falls\ntopic\ttext\nt2\tcafé by the sea\n",
    ],
)
def test_topics_are_the_same_however_they_were_saved(tmp_path, text):
    assert read_topics(saved(tmp_path, text)) == TOPICS
    assert read_topics(saved(tmp_path, text, encoding="utf-16")) == TOPICS


@pytest.mark.parametrize(
    "text",
    [
        "t1 0 My trip, day 1 1\nt2  Q0  00031  1\n",
        "t1\t0\tMy trip, day 1\t1\nt2\t0\t00031\t1\n",
        "t1\tMy trip, day 1.MOV\nt2\tC:\\videos\\00031.mp4\n",
        'file,topic,relevant\n"holiday/My trip, day 1.mov",t1,yes\n00031,t2,1E+00\n',
        "query-id\tcorpus-id\tscore\nt1\tMy trip, day 1\t1\nt2\t00031\t1\n",
    ],
)
def test_qrels_are_the_same_however_they_were_saved(tmp_path, text):
    assert read_qrels(saved(tmp_path, text)) == QRELS


def test_one_workbook_may_hold_both_and_lost_zeros_are_restored(tmp_path):
    book = openpyxl.Workbook()
    for row in [("Topic", "Text"), *TOPICS.items()]:
        book.active.append(row)
    sheet = book.create_sheet()
    for row in [("Topic", "Video"), ("t1", "my trip, day 1"), ("t2", 31)]:
        sheet.append(row)
    book.save(path := tmp_path / "study.xlsx")
    assert read_topics(path) == TOPICS
    assert read_qrels(path, ["00031", "00310", "My trip, day 1"]) == QRELS


@pytest.mark.parametrize(
    ("written", "name"),
    [
        ("a._-o-_.b.mp4", "a._-o-_.b"),
        ("a._-o-_.b", "a._-o-_.b"),
        ("/media/2020/clip.mp4", "2020/clip.mp4"),
        ("2021\\clip", "2021/clip.mp4"),
        ("clip", "clip"),
        ("elsewhere/other.jpg", "other"),
    ],
)
def test_an_item_is_named_by_stem_file_name_or_path(written, name):
    assert ItemNames(["a._-o-_.b", "2020/clip.mp4", "2021/clip.mp4"]).resolve(written) == name


@pytest.mark.parametrize(
    ("read", "text", "words"),
    [
        (read_topics, "\n", "empty"),
        (read_topics, "id,text\n", "no topics"),
        (read_topics, "t1\tone\nt1\ttwo\n", "t1 is used twice"),
        (read_topics, "t1\tone\nt2\t\n", "t2 has no text"),
        (read_topics, "t1,one\nt2,two\nt3,three, four\n", "too many cells"),
        (read_topics, "a man sings\na dog barks\n", "should hold topic and text"),
        (read_topics, "a man sings\tt1\na dog barks\tt2\n", "put the ids first"),
        (read_qrels, "topic,relevance\nt1,1\n", "no column called item"),
        (read_qrels, "t1,a,inf\n", "not a whole number"),
        (read_qrels, "t1 0 a 1\nt1 0 a 0\n", "twice"),
        (read_qrels, "t1,0,a\n", "not a whole number"),
        (read_qrels, "t1 0 a 1\nt2 0 b 1\nt3 0 c\n", "no relevance"),
    ],
)
def test_a_faulty_file_is_refused_with_its_name_and_the_cause(tmp_path, read, text, words):
    with pytest.raises(TapseekError, match=f"table.txt: .*{words}"):
        read(saved(tmp_path, text))


@given(st.lists(st.text("ab ,;\"'é=", min_size=1).map(lambda text: f"a{text}z"), min_size=1), st.sampled_from(",;\t"))
def test_any_text_survives_a_spreadsheets_csv(tmp_path_factory, texts, separator):
    topics = {f"t{number}": text for number, text in enumerate(texts)}
    path = tmp_path_factory.mktemp("topics") / "topics.csv"
    with path.open("w", newline="", encoding="utf-8-sig") as file:
        csv.writer(file, delimiter=separator).writerows([("id", "text"), *topics.items()])
    assert read_topics(path) == topics


def test_the_msrvtt_topics_each_have_one_target(shared):
    topics, qrels = read_topics(shared / "data/msrvtt-300/topics.tsv"), read_qrels(shared / "data/msrvtt-300/qrels.txt")
    assert (len(topics), set(topics), qrels["t1"]) == (300, set(qrels), {"video7028": 1})


def test_a_header_that_is_not_known_is_not_taken_for_a_topic(tmp_path):
    (path := tmp_path / "topics.csv").write_text("Nr,Beschreibung\n1,a man\n2,a dog\n")
    with pytest.raises(TapseekError, match="looks like a header"):
        read_topics(path)
