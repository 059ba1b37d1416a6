import re
from importlib import resources


def test_the_bank_holds_1600_different_plain_queries_and_says_who_wrote_them():
    text = resources.files("tapseek.models").joinpath("query_bank.txt").read_text(encoding="utf-8")
    comment, *queries = text.splitlines()
    assert comment.startswith("# Model-written")
    assert len(set(queries)) == len(queries) == 1600
    assert [query for query in queries if not re.fullmatch(r"[a-z]+( [a-z]+){3,13}", query)] == []
