import json
from pathlib import Path

import pytest


def test_the_published_exhaustive_code(cli):
    facts = json.loads(cli("codes exhaustive 4 --json").out)
    rows = ["".join("01"[entry > 0] for entry in row) for row in facts["code"]]
    assert rows == ["1111111", "0000111", "0011001", "0101010"]
    assert (facts["length"], facts["min_distance"], facts["corrects"]) == (7, 4, 1)


@pytest.mark.parametrize("form", ["", "--json"])
def test_what_is_printed_can_be_trained_with(cli, form):
    Path("code").write_text(cli(f"codes all-pairs 3 {form}").out)
    assert cli("fit iris --code code -o m.json").status == 0
    model = json.loads(Path("m.json").read_text())
    assert (model["method"], model["code"]) == ("ecoc", [[1, 1, 0], [-1, 0, 1], [0, -1, -1]])


@pytest.mark.parametrize(
    "text", ["++0\n-0+\n0--\n", "1;1;0\r\n-1;0;1\r\n\r\n0;-1;-1", "[[1,1,0],[-1,0,1],[0,-1,-1]]"]
)
def test_a_matrix_in_a_file(cli, text):
    Path("code").write_bytes(text.encode())
    assert json.loads(cli("codes code --json").out)["code"] == [[1, 1, 0], [-1, 0, 1], [0, -1, -1]]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("exhaustive 40", "[too-large]"),
        ("dense", "number of classes"),
        ("dens 4", "neither a file nor one of the designs"),
        ("named", "line 1: 'cat'"),
        ("same", "rows 0 and 1"),
    ],
)
def test_refusals(cli, arguments, words):
    Path("named").write_text("cat,1\ndog,-1\n")
    Path("same").write_text("1\n1\n-1\n")
    status, out, err = cli(f"codes {arguments}")
    assert (status, out) == (2, "") and words in err
