"""Rows, headers and labels that could be taken for something else."""

import pytest

from refreduce import RefreduceError
from refreduce.data.dataset import read_dataset
from refreduce.data.options import DEFAULTS
from refreduce.data.scores import read_scores

BODY = "".join(f"{i}.5,{i % 3},{i % 4}.25,{'ab'[i % 2]}\n" for i in range(12))
CLEAN = "x,y,z,kind\n" + BODY


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (tmp_path / "t.csv").write_text(text)
        return str(tmp_path / "t.csv")

    return save


@pytest.mark.parametrize(
    "note", ["Source: a survey", "(12 rows)", "Source: us, 2020", "Notes", "# end, at last", "#end"]
)
def test_a_note_below_the_table_is_skipped_and_reported(saved, note):
    data = read_dataset(saved(f"{CLEAN}{note}\n"))
    assert len(data.rows) == 12
    assert "skipped the " in data.notices[0] and "on line 14" in data.notices[0]


@pytest.mark.parametrize("rest", ["#2,5,3\n", "Source: a survey\n1,2,3,a\n", "4.5\n", "1 2 3 a\n"])
def test_other_short_rows_are_refused(saved, rest):
    with pytest.raises(RefreduceError, match="line 14"):
        read_dataset(saved(CLEAN + rest))


@pytest.mark.parametrize("header", ["2020,2021,2019,kind", "400,410,420,kind"])
def test_numbers_can_name_columns(saved, header):
    data = read_dataset(saved(f"{header}\n{BODY}"))
    assert (data.names, len(data.rows)) == (header.split(",")[:3], 12)


def test_the_header_that_pandas_gives_three_unnamed_columns(saved):
    assert read_dataset(saved("0,1,2\n1.5,2,a\n2.5,3,b\n")).labels == ["a", "b"]


def test_a_stray_word_among_numeric_labels_is_refused(saved):
    path = saved(CLEAN.replace(",a", ",1").replace(",b", ",2") + "1,2,3,oops\n")
    with pytest.raises(RefreduceError, match="line 14: the label 'oops'"):
        read_dataset(path)
    assert set(read_dataset(path, DEFAULTS._replace(categorical=["kind"])).labels) == {
        "1",
        "2",
        "oops",
    }


def test_a_guessed_relevance_column_is_named(saved):
    data = read_dataset(saved("stars,qid,f,g\n1,7,0.5,2\n0,7,0.1,3\n"), ranking=True)
    assert "the relevance is 'g'" in data.notices[0]


@pytest.mark.parametrize("first", ["0.5x", "about 0.5", "#DIV/0!"])
def test_a_mistyped_first_score_is_not_a_header(saved, first):
    with pytest.raises(RefreduceError, match=first):
        read_scores(saved(f"{first}\n0.7\n0.1\n"), None, DEFAULTS, [])
