import csv
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.media import described, write_photo
from tapseek.errors import UnreadableError
from tapseek.media.tables import read_table


def write_workbook(path, rows):
    def cell(value):
        return f"<c><v>{value}</v></c>" if isinstance(value, int) else f'<c t="inlineStr"><is><t>{value}</t></is></c>'

    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    links = '<Relationships><Relationship Id="a" Type="{}" Target="{}"/></Relationships>'
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("_rels/.rels", links.format(f"{kinds}/officeDocument", "xl/workbook.xml"))
        book.writestr("xl/_rels/workbook.xml.rels", links.format(f"{kinds}/worksheet", "worksheets/sheet1.xml"))
        book.writestr(
            "xl/workbook.xml", f'<workbook xmlns:r="{kinds}"><sheets><sheet name="A" r:id="a"/></sheets></workbook>'
        )
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("tables") / "a.csv"


CELLS = st.text('abé ,;"\n', min_size=1, max_size=8).map(lambda text: f"x{text}x")


@given(rows=st.lists(st.lists(CELLS, min_size=3, max_size=3), max_size=5), separator=st.sampled_from(",;\t|"))
def test_what_a_spreadsheet_writes_is_read_back(path, rows, separator):
    table, text = [["file", "title", "tags"], *rows], io.StringIO()
    csv.writer(text, delimiter=separator).writerows(table)
    path.write_bytes(text.getvalue().encode("utf-8-sig"))
    assert read_table(path) == table


def test_quotation_marks_are_text_in_tsv_and_must_close_in_csv(path):
    path.write_text('1\t"live\n2\tAC/DC\n')
    assert read_table(path) == [["1", '"live'], ["2", "AC/DC"]]
    path.write_text('a,b\n1,"live\n2,AC/DC\n')
    with pytest.raises(UnreadableError, match="line 2"):
        read_table(path)


@pytest.mark.parametrize(
    "text",
    [
        'file,title,tags\n00042.jpg,Café,"sea, sun"\n',
        "My photos\n\n;Keywords;File Name;TITLE\n;sea|sun;00042.JPG;Café\n",
        "sep=;\nid;title;tags\n42;Café;sea,sun\n",
        "what\tname\ttags\ntrip\\00042.jpg\tCafé\tsea;sun\nelsewhere/00042.jpg\tWrong\t\n00042.jpg\tVague\t\n",
        "path,title,tags\nC:\\Users\\me\\trip\\00042.jpg,Café,sea;sun\n",
    ],
)
def test_a_users_table_gives_title_and_tags(tmp_path, text):
    photo = write_photo(tmp_path / "trip/00042.jpg")
    (tmp_path / "list.csv").write_text(text, encoding="utf-8")
    description = described(photo, tmp_path)
    assert (description.title, description.tags, description.problems) == ("Café", ("sea", "sun"), ())


def test_a_workbook_is_read_again_once_it_changes(tmp_path):
    photo = write_photo(tmp_path / "007.jpg")
    for title in ("First", "Second try"):
        write_workbook(tmp_path / "list.xlsx", [["id", "title"], [7, title]])
        assert described(photo).title == title


def test_an_unrelated_table_is_ignored_and_a_faulty_one_is_named(tmp_path):
    photo = write_photo(tmp_path / "a.jpg")
    (tmp_path / "steps.csv").write_text("day,steps\nMonday,9000\n")
    (tmp_path / "broken.xlsx").write_text("not a workbook")
    (tmp_path / "bare.csv").write_text("a.jpg,A fine day\n")
    assert sorted(path.name for path, _ in described(photo).problems) == ["bare.csv", "broken.xlsx"]


def test_words_after_an_unquoted_comma_are_kept_and_the_row_is_named(tmp_path):
    write_photo(photo := tmp_path / "beach.jpg")
    (tmp_path / "titles.csv").write_text("file,title\nbeach.jpg,Sun, sea and sand\n")
    found = described(photo)
    assert (found.title, found.description) == ("Sun", "sea and sand")
    assert "too many cells" in found.problems[0][1]
